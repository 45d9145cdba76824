// A game that is killed loses nothing, whoever collects its spool.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { program, type Sandbox, until } from "./harness";
import { crowd, expectTheTruth } from "./truth";
import { recordingWhere, test } from "./with-sandbox";

const run = { machines: 200, transitions: 50_000, threads: 2, truth: "truth.csv", crash: true } as const;

/** A spool folder that the server does not watch, as on another computer. */
const elsewhere = (box: Sandbox) => ({ STATESCOPE_SPOOL: join(box.dir, "elsewhere") });

async function crash(box: Sandbox, env: NodeJS.ProcessEnv = {}): Promise<void> {
  expect(await crowd(box, run, env).result).toMatchObject({ code: null });
}

test("the server collects the spool of a local game", async ({ box }) => {
  await crash(box);
  await expectTheTruth(box, 50_000, "abrupt");
  await until("the spool to go", () => readdirSync(box.spools).length === 0);
});

test("it does so when it starts, for a game that never reached it", async ({ box }) => {
  await box.server.stop();
  await crash(box);
  await box.serve();
  await expectTheTruth(box, 50_000, "abrupt");
});

test("it leaves another server's spool alone, and a live game's", async ({ box }) => {
  const other = box.start("statescope", ["serve", "--port", "0", "--data", "other"]);
  const [url] = await other.printed(/http:\/\/[\d.]+:\d+(?=\D)/);
  await other.stop();
  await crash(box, { STATESCOPE_URL: url });
  box.start("traffic_light");
  await recordingWhere(box, (recording) => recording.live);
  await crash(box);
  await recordingWhere(box, (recording) => recording.ended === "abrupt");
  await until("one spool to go", () => readdirSync(box.spools).length === 2);
  expect(await box.json("ls")).toMatchObject([{ game: "crowd" }, { live: true }]);
});

test("a segfault loses nothing either", async ({ box }) => {
  await box.server.stop();
  const game = box.start("traffic_light");
  await game.printed(/Orange/);
  await game.stop("SIGSEGV");
  await box.serve();
  await recordingWhere(box, (recording) => recording.ended === "abrupt");
  expect(await box.json("history", "north", "--to", "Orange")).not.toEqual([]);
});

test("the game's next run uploads it to a remote server", async ({ box }) => {
  await crash(box, elsewhere(box));
  await crowd(box, { machines: 2, transitions: 2 }, elsewhere(box)).result;
  expect(readdirSync(elsewhere(box).STATESCOPE_SPOOL)).toEqual([]);
  const [next] = await box.json("ls");
  await box.cli("rm", next.id);
  await expectTheTruth(box, 50_000, "abrupt");
});

test("recover sends it to the server, or writes a file", async ({ box }) => {
  const recover = (...args: string[]) => box.start("statescope", ["recover", ...args], elsewhere(box)).result;
  await box.server.stop();
  await crash(box, elsewhere(box));
  expect(await recover()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/did not take it.*-o FOLDER/),
  });

  const written = await recover("-o", "crashes", "--json");
  await expectTheTruth(box, 50_000, "abrupt", JSON.parse(written.stdout).to);

  await box.serve();
  expect(await recover()).toMatchObject({ code: 0, stdout: expect.stringContaining('of "crowd"') });
  await expectTheTruth(box, 50_000, "abrupt");
  expect(await recover()).toMatchObject({ code: 0, stderr: expect.stringContaining("no crashed game") });
});

test("record keeps the end of a game that crashes", async ({ box }) => {
  const flags = ["--machines", "200", "--transitions", "50000", "--truth", "truth.csv", "--crash"];
  await box.cli("record", "-o", "run.statescope", "--", program("crowd"), ...flags);
  await expectTheTruth(box, 50_000, "abrupt", "run.statescope");
});

test("what a full buffer dropped before the crash is a gap, and the states after it are right", async ({
  box,
}) => {
  await box.server.stop();
  const flags = { machines: 50, transitions: 3_000_000, rate: 6_000_000, buffer: 100_000 };
  await crowd(box, { ...flags, crash: true }).result;
  await box.serve();
  const crashed = await recordingWhere(box, (recording) => recording.ended === "abrupt");
  expect(crashed.dropped).toBeGreaterThan(0);
  const states = async () => (await box.json("machines")).map((machine) => machine.states);
  const recovered = await states();
  await crowd(box, { ...flags, buffer: 100_000_000 }).result;
  expect(recovered).toHaveLength(50);
  expect(recovered).toEqual(await states());
});

test("a clean exit leaves no spool, even with no server", async ({ box }) => {
  await box.server.stop();
  const game = box.start("traffic_light");
  await game.printed(/Green/);
  expect(readdirSync(box.spools)).toHaveLength(1);
  await game.stop("SIGINT");
  expect(readdirSync(box.spools)).toEqual([]);
});

test("a game that quits while its server is away leaves the rest for that server alone", async ({ box }) => {
  const game = crowd(box, { machines: 20, transitions: 3000, rate: 600, truth: "truth.csv" });
  await recordingWhere(box, (recording) => recording.transitions > 0);
  game.signal("SIGSTOP");
  await box.server.stop("SIGKILL");
  game.signal("SIGCONT");
  expect(await game.result).toMatchObject({ code: 0 });

  const other = box.start("statescope", ["serve", "--port", "0", "--data", "other"]);
  const [url] = await other.printed(/http:\/\/[\d.]+:\d+(?=\D)/);
  expect(await box.start("statescope", ["recover"], { STATESCOPE_URL: url }).result).toMatchObject({
    code: 0,
  });
  await box.serve();
  await recordingWhere(box, (recording) => recording.ended === "clean");
  await expectTheTruth(box, 3000);
});

test("with no room for a spool the game says so, and is recorded", async ({ box }) => {
  const result = await box.shell("ulimit -f 2000; crowd --machines 20 --transitions 500 --truth truth.csv")
    .result;
  expect(result).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^statescope: no room for the spool.*\n$/),
  });
  await expectTheTruth(box, 500);
  expect(readdirSync(box.spools)).toEqual([]);

  writeFileSync(join(box.dir, "a-file"), "");
  const blocked = await crowd(box, { transitions: 1 }, { STATESCOPE_SPOOL: "a-file" }).result;
  expect(blocked).toMatchObject({ code: 0, stderr: expect.stringContaining("STATESCOPE_SPOOL") });
});
