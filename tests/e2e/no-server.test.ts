// A game records to a file, which a tester sends in.
import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { crowd, expectTheTruth } from "./truth";
import { expectError, test } from "./with-sandbox";

const run = { machines: 200, transitions: 100_000, threads: 2, truth: "truth.csv" };
const toFile = { STATESCOPE_URL: "file:run.statescope" };

test("the file is queried, opened, and dropped on the dashboard, and holds no secret", async ({ box }) => {
  const game = crowd(box, run, { ...toFile, STATESCOPE_TOKEN: "a-secret" });
  expect(await game.result).toMatchObject({ code: 0, stderr: "" });
  const bytes = readFileSync(join(box.dir, "run.statescope"));
  expect(bytes.includes("a-secret")).toBe(false);
  await expectTheTruth(box, 100_000, "clean", "run.statescope");

  const [{ id }] = await box.json("open", "run.statescope");
  await expectTheTruth(box, 100_000);
  await box.cli("rm", id);
  const headers = { "Content-Type": "application/octet-stream" };
  await fetch(`${box.url}/api/v1/file`, { method: "POST", headers, body: bytes });
  await expectTheTruth(box, 100_000);
});

test("a run replaces no earlier file", async ({ box }) => {
  const small = { machines: 2, transitions: 2 };
  for (const url of ["file:runs/é a.statescope", `file://${box.dir}/runs/é a.statescope`, "file:runs"]) {
    await crowd(box, small, { STATESCOPE_URL: url }).result;
  }
  expect(readdirSync(join(box.dir, "runs")).sort()).toEqual([
    expect.stringMatching(/^[0-9a-f]{16}\.statescope$/),
    "é a-2.statescope",
    "é a.statescope",
  ]);
});

test("after a crash, the next run adds the end", async ({ box }) => {
  await crowd(box, { ...run, crash: true }, toFile).result;
  const file = join(box.dir, "run.statescope");
  writeFileSync(file, "\x1a\xff\x01half a batch", { flag: "a", encoding: "latin1" });
  await crowd(box, { machines: 2, transitions: 2 }, toFile).result;
  expect(readdirSync(box.spools)).toEqual([]);
  copyFileSync(file, join(box.dir, "sent.statescope"));
  await expectTheTruth(box, 100_000, "abrupt", "sent.statescope");
});

test("after a crash, so does a command on the same computer", async ({ box }) => {
  await crowd(box, { ...run, crash: true }, toFile).result;
  await expectTheTruth(box, 100_000, "abrupt", "run.statescope");
});

test("a file that is cut short gives what it has, and a damaged one says where", async ({ box }) => {
  await crowd(box, run, toFile).result;
  const file = join(box.dir, "run.statescope");
  truncateSync(file, statSync(file).size - 200);
  const [cut] = await box.json("ls", "-r", file);
  expect(cut.ended).toBe("abrupt");
  expect(cut.transitions).toBeGreaterThan(0);

  const bytes = readFileSync(file, "latin1");
  writeFileSync(file, bytes.replaceAll("\n", "\r\n"), "latin1");
  expectError(await box.cli("ls", "-r", file), /copied as text/);
  writeFileSync(file, bytes.replace("Patrol", "\xffatrol"), "latin1");
  expectError(await box.cli("ls", "-r", file), /run\.statescope is damaged after byte \d+/);
});

test("a file that cannot be written costs the game only a line", async ({ box }) => {
  writeFileSync(join(box.dir, "a-file"), "");
  const blocked = await crowd(box, run, { STATESCOPE_URL: "file:a-file/run.statescope" }).result;
  expect(blocked).toMatchObject({ code: 0, stderr: expect.stringMatching(/cannot write .*a-file/) });

  const line = "ulimit -f 200; crowd --machines 20 --transitions 3000000";
  const full = await box.shell(line, { ...toFile, STATESCOPE_SPOOL: "off" }).result;
  expect(full).toMatchObject({ code: 0, stderr: expect.stringMatching(/cannot write .* disk full/) });
  expect(await box.json("ls", "-r", "run.statescope")).toMatchObject([{ ended: "abrupt", dropped: 0 }]);
});
