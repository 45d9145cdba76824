// /healthz and /metrics, on a server of its own and in a fleet.
import { expect } from "vitest";
import { restart } from "./access";
import { Fleet, health, metrics } from "./fleet/fleet";
import { unpacked } from "./fleet/nats";
import type { Sandbox } from "./harness";
import { story, tellStory } from "./reporter";
import { test } from "./with-sandbox";

async function expectMonitored(box: Sandbox): Promise<void> {
  await tellStory(box);
  await box.api("why", { machine: "nobody" });
  expect(await health(box)).toEqual({ code: 200 });
  expect(await metrics(box)).toMatchObject({
    healthy: 1,
    games: 1,
    recordings: 1,
    batches_total: 1,
    records_total: story.length,
    calls_total: 1,
    failed_calls_total: 1,
  });
  const response = await fetch(`${box.url}/metrics`);
  expect(response.headers.get("Content-Type")).toMatch(/^text\/plain; version=0.0.4/);
  const check = unpacked(box, `promtool check metrics < <(curl -sSf ${box.url}/metrics || echo failed)`);
  expect(await check.result).toEqual({ code: 0, stdout: "", stderr: "" });
}

test("on its own", ({ box }) => expectMonitored(box));

test("in a fleet", () =>
  Fleet.with(1, async (fleet) => {
    const box = await fleet.add();
    await expectMonitored(box);
    expect(await metrics(box)).toMatchObject({ nats_up: 1, fleet_servers: 1, pages_written_total: 1 });
  }));

test("a full disk is unhealthy", async ({ box }) => {
  await restart(box, "--keep-free", "100000TB");
  expect(await health(box)).toEqual({ code: 503, problem: "the disk is full or failing" });
  expect(await metrics(box)).toMatchObject({ healthy: 0 });
});
