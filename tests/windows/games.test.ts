// The library for Windows, with either system's server.
import { readdirSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../e2e/harness";
import { takeRedButton } from "../e2e/red-button";
import { crowd, expectTheTruth } from "../e2e/truth";
import { recordingWhere } from "../e2e/with-sandbox";
import { compile, expectSelfContained, foreign, prefix, test } from "./wine";

const run = { machines: 200, transitions: 50_000, truth: "truth.csv" } as const;

test("the traffic light takes the red button, and its spool goes with it", async ({ box }) => {
  const game = box.start("traffic_light");
  await takeRedButton(box);
  expect(readdirSync(box.spools)).toHaveLength(1);
  expect((await game.stop("SIGINT")).code).toBe(0);
  await recordingWhere(box, (recording) => recording.ended === "clean");
  await until("the spool to go", () => readdirSync(box.spools).length === 0);
});

test("a C program needs only the headers and the DLL", async ({ box }) => {
  await expectSelfContained(box, "statescope_c.dll");
  await compile(box, "examples/traffic_light_c/main.c", "light", "-l:statescope_c.dll");
  box.start("light");
  expect(await takeRedButton(box)).toMatchObject({ file: "main.c" });
});

test("an engine loads, uses and unloads the DLL twice", async ({ box }) => {
  await compile(box, "tests/windows/reload.c", "reload");
  expect(await box.start("reload").result).toMatchObject({ code: 0, stderr: "" });
  await expect
    .poll(() => box.json("ls"))
    .toMatchObject([
      { game: "reload", ended: "clean" },
      { game: "reload", ended: "clean" },
    ]);
});

test("the server collects the end of a game that crashes", async ({ box }) => {
  expect(await crowd(box, { ...run, crash: true }).result).toMatchObject({ code: 137 });
  await expectTheTruth(box, 50_000, "abrupt");
  await until("the spool to go", () => readdirSync(box.spools).length === 0);
});

test("the game's next run uploads a spool that no server watches", async ({ box }) => {
  const elsewhere = { STATESCOPE_SPOOL: join(box.dir, foreign) };
  await box.server.stop("SIGINT");
  await crowd(box, { ...run, crash: true }, elsewhere).result;
  await box.serve();
  await crowd(box, { machines: 2, transitions: 2 }, elsewhere).result;
  await until("the spools to go", () => readdirSync(elsewhere.STATESCOPE_SPOOL).length === 0);
  const next = await recordingWhere(box, (recording) => recording.ended === "clean");
  expect(await box.cli("rm", next.id)).toMatchObject({ code: 0 });
  await expectTheTruth(box, 50_000, "abrupt");
});

test("by default the spool is a private, allocated file in the user's own folder", async ({ box }) => {
  const folder = join(prefix, "drive_c/users", userInfo().username, "AppData/Local/Temp/statescope");
  box.start("traffic_light", [], { STATESCOPE_SPOOL: undefined });
  const { id } = await recordingWhere(box, (recording) => recording.live);
  const { mode, size, blocks } = statSync(join(folder, `${id}.spool`));
  // Wine gives the group whatever the user has, and everyone else the right to read unless told otherwise.
  expect(mode & 0o007).toBe(0);
  expect(size).toBeGreaterThan(4_000_000);
  expect(blocks * 512).toBeGreaterThanOrEqual(size);
});

test("a game with no UTF-8 manifest records to a file of any name, and replaces none", async ({ box }) => {
  for (let runs = 0; runs < 2; ++runs) {
    const env = { STATESCOPE_URL: `file:${foreign}\\é.statescope` };
    expect(await box.start("traffic_light", ["--seconds", "20"], env).result).toMatchObject({ code: 0 });
  }
  expect(readdirSync(join(box.dir, foreign)).sort()).toEqual(["é-2.statescope", "é.statescope"]);
  expect(await box.json("ls", "-r", `${foreign}/é-2.statescope`)).toMatchObject([
    { game: "traffic_light", ended: "clean" },
  ]);
});
