// The protocol page's reporter, run as the page prints it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { repository, type Sandbox } from "./harness";
import { takeRedButton } from "./red-button";
import { command, recorded, recordingWhere, test } from "./with-sandbox";

const read = (path: string) => readFileSync(join(repository, path), "utf8");
const printed = read("docs/protocol.md").match(/```js\n([\s\S]*?)```/)?.[1] ?? "";

function startReporter(box: Sandbox) {
  writeFileSync(join(box.dir, "reporter.mjs"), printed);
  return box.start(process.execPath, ["--experimental-websocket", "reporter.mjs"]);
}

test("the page and the example are the same program", () => {
  expect(printed).toBe(read("examples/javascript/reporter.mjs"));
});

test("it reports, takes the red button, and ends cleanly", async ({ box }) => {
  const game = startReporter(box);
  await takeRedButton(box);
  expect((await command(box, "send", "north", "Honk")).rows).toMatchObject([{ reason: "unknown event" }]);
  await recorded(box, "north", "--from", "Red", "--to", "Green");

  expect((await game.stop("SIGINT")).code).toBe(0);
  await recordingWhere(box, (recording) => recording.ended === "clean");
});

test("it says so when the server goes away", async ({ box }) => {
  const game = startReporter(box);
  await recorded(box, "north");
  await box.server.stop("SIGKILL");
  expect(await game.result).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Error: no connection"),
  });
});
