// The recording is true: it is compared with what the game's own callbacks saw.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { crowd, expectTheTruth } from "./truth";
import { recordingWhere, test } from "./with-sandbox";

test.for(["random", "sweep"])(
  "the export equals the truth on four threads, in %s order",
  async (order, { box }) => {
    const game = crowd(box, { machines: 1000, transitions: 400_000, threads: 4, order, truth: "truth.csv" });
    expect(await game.result).toMatchObject({ code: 0 });
    await expectTheTruth(box, 400_000);
  },
);

test("it stays one true recording when the server is killed twice mid-run", async ({ box }) => {
  const game = crowd(box, {
    machines: 500,
    transitions: 600_000,
    rate: 60_000,
    threads: 3,
    truth: "truth.csv",
  });
  for (const reached of [20_000, 100_000]) {
    await recordingWhere(box, (recording) => recording.live && recording.transitions > reached);
    // Halted, the game cannot finish before the server is back, however slow this machine is.
    game.signal("SIGSTOP");
    await box.server.stop("SIGKILL");
    await box.serve();
    expect(await box.json("ls")).toMatchObject([{ live: false }]);
    game.signal("SIGCONT");
  }
  expect(await game.result).toMatchObject({ code: 0 });
  await expectTheTruth(box, 600_000);
});

test("history and machines page through more rows than one reply holds", async ({ box }) => {
  await crowd(box, { machines: 100_500, transitions: 1000 }).result;
  const machines = await box.json("machines", "--frame", "0");
  expect(new Set(machines.map((machine) => machine.id)).size).toBe(100_500);
  expect(machines).toHaveLength(100_500);
  const history = await box.cli("history", "--json");
  expect(history.stdout.length).toBeGreaterThan(100_500 * 100);
  expect(history.stdout === (await box.cli("export", "--format", "jsonl")).stdout).toBe(true);
});

test("a closed pipe ends an export or a history quietly", async ({ box }) => {
  await crowd(box, { machines: 100, transitions: 200_000 }).result;
  for (const command of ["export", "history"]) {
    const { stdout, stderr, code } = await box.shell(`set -o pipefail; statescope ${command} | head -n 2`)
      .result;
    expect(stdout.trimEnd().split("\n")).toHaveLength(2);
    expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
  }
  expect(await box.json("ls")).toHaveLength(1);
});

test("with no server, a game runs to its end all the same", async ({ box }) => {
  await box.server.stop();
  const game = crowd(box, { machines: 100, transitions: 3000, rate: 30_000, truth: "truth.csv" });
  expect(await game.result).toMatchObject({ code: 0 });
  expect(readFileSync(join(box.dir, "truth.csv"), "utf8").trimEnd().split("\n")).toHaveLength(3001);
});
