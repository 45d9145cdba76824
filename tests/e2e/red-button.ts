// What the traffic light must do, in whichever language it is written.
import { expect } from "vitest";
import type { Json, Sandbox } from "./harness";
import { command, recorded } from "./with-sandbox";

/** Presses the button until the light takes it, since its timer may have turned it red. Gives the record. */
export async function takeRedButton(box: Sandbox): Promise<Json> {
  await recorded(box, "north", "--kind", "began");
  await expect
    .poll(async () => (await command(box, "send", "north", "RedButton")).rows)
    .toMatchObject([{ machine: "north", taken: true, states: ["Red"] }]);
  const records = await recorded(box, "north", "--event", "RedButton", "--kind", "transition");
  expect(records).toMatchObject([{ chart: "TrafficLight", to: "Red", by: "cli" }]);
  return records[0];
}
