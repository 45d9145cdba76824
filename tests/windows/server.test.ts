// statescope.exe, as the server and as the CLI.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { type Sandbox, until } from "../e2e/harness";
import { takeRedButton } from "../e2e/red-button";
import { crowd, expectTheTruth } from "../e2e/truth";
import { expectError, recordingWhere } from "../e2e/with-sandbox";
import { compile, expectSelfContained, foreign, onDriveZ, prefix, programs, test } from "./wine";

const run = { machines: 200, transitions: 50_000, truth: "truth.csv" } as const;

/** Builds desktop.exe, and makes it Wine's browser. Gives a function for the URLs that it was given. */
async function prepareDesktop(box: Sandbox): Promise<() => string[]> {
  await compile(box, "tests/windows/desktop.c", "desktop", "-mwindows");
  const browser = `"${onDriveZ(join(programs(box), "desktop.exe"))}" %1`;
  const key = "HKCR\\http\\shell\\open\\command";
  const set = box.start("/usr/bin/wine", ["reg", "add", key, "/ve", "/d", browser, "/f"]);
  expect(await set.result).toMatchObject({ code: 0 });
  const shown = join(box.dir, "shown.txt");
  return () => (existsSync(shown) ? readFileSync(shown, "utf8").split("\n").slice(0, -1) : []);
}

test("it is one file, with the dashboard inside", async ({ box }) => {
  await expectSelfContained(box, "statescope.exe");
  const page = await (await fetch(box.url)).text();
  expect(page).toContain("<title>Statescope");
  const script = await fetch(new URL(page.match(/src="([^"]+\.js)"/)?.[1] ?? "missing", box.url));
  expect(script.headers.get("Content-Type")).toContain("javascript");
});

test("a double click serves and shows the dashboard, and a second one only shows it", async ({ box }) => {
  const shown = await prepareDesktop(box);
  await box.server.stop("SIGINT");
  const first = box.start("desktop");
  await expect.poll(shown).toEqual([box.url]);
  box.start("traffic_light");
  await takeRedButton(box);
  const [{ id }] = await box.json("ls");
  const data = join(prefix, "drive_c/users", userInfo().username, "AppData/Local/statescope");
  expect(readdirSync(data)).toContain(`${id}.statescope`);

  expect(await box.start("desktop").result).toMatchObject({ code: 0 });
  await expect.poll(shown).toEqual([box.url, box.url]);
  expect(first.done).toBe(false);
});

test("with no console of its own, no arguments give the help", async ({ box }) => {
  expect(await box.cli()).toMatchObject({ code: 0, stdout: expect.stringContaining("Examples:\n") });
});

test("a second server gets neither the port nor the data folder", async ({ box }) => {
  expectError(await box.cli("serve", "--port", box.port, "--data", "other"), /port \d+ is in use/);
  expectError(await box.cli("serve", "--port", "0", "--data", box.data), /another server is using/);
});

test("a killed server loses nothing", async ({ box }) => {
  const game = crowd(box, { ...run, rate: 10_000 });
  await recordingWhere(box, (recording) => recording.transitions > 0);
  await box.server.stop("SIGKILL");
  await box.serve();
  expect(await game.result).toMatchObject({ code: 0 });
  await recordingWhere(box, (recording) => recording.ended === "clean");
  await expectTheTruth(box, 50_000);
});

test("record keeps the end of a game that crashes, and gives its exit code", async ({ box }) => {
  const flags = "--machines 2000 --transitions 50000 --threads 2 --truth truth.csv --crash".split(" ");
  const file = `${foreign}.statescope`;
  const result = await box.cli("record", "-o", file, "--", join(programs(box), "crowd.exe"), ...flags);
  expect(result).toMatchObject({ code: 137, stderr: "" });
  expect(readdirSync(box.dir).filter((name) => name.includes("statescope"))).toEqual([file]);
  await expectTheTruth(box, 50_000, "abrupt", file);
});

test("record passes arguments as they are, and names a program that is missing", async ({ box }) => {
  const [odd, crowdExe] = [`a "b\\" ${foreign}\\`, join(programs(box), "crowd.exe")];
  const refused = await box.cli("record", "-o", "run.statescope", "--", crowdExe, "--order", odd);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(`--order: ${odd} not in`) });
  expectError(await box.cli("record", "-o", "run.statescope", "--", "nothing"), /cannot run "nothing"/);
});

test("a folder of any name holds recordings, exports and clips", async ({ box }) => {
  await box.server.stop("SIGINT");
  await box.start("statescope", ["serve", "--port", box.port, "--data", foreign]).printed(/http:/);
  await crowd(box, run).result;
  await expectTheTruth(box, 50_000);
  const [{ id }] = await box.json("ls");
  expect(readdirSync(join(box.dir, foreign))).toContain(`${id}.statescope`);

  const [csv, clip] = [`${foreign}\\é.csv`, `${foreign}\\é.statescope`];
  for (let times = 0; times < 2; ++times)
    expect(await box.cli("export", "-o", csv)).toMatchObject({ code: 0 });
  expect(readFileSync(join(box.dir, foreign, "é.csv"), "utf8")).toBe((await box.cli("export")).stdout);
  expect(await box.cli("clip", "-o", clip)).toMatchObject({ code: 0 });
  expect(await box.json("open", clip)).toHaveLength(1);
  expect(await box.cli("rm", id)).toMatchObject({ code: 0 });
  await until("the file to go", () => !existsSync(join(box.dir, foreign, `${id}.statescope`)));
});

test("TLS works with a private authority, and an unknown one is refused", async ({ box }) => {
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  await box.shell(`openssl req -x509 -newkey rsa:2048 -nodes ${subject} -keyout key.pem -out é.pem`).result;
  await box.server.stop("SIGINT");
  box.serveOptions = ["--tls-cert", "é.pem", "--tls-key", "key.pem"];
  await box.serve();
  expectError(await box.cli("ls"), /certificate is not trusted/);
  box.env.STATESCOPE_CA = "é.pem";
  box.start("traffic_light");
  await takeRedButton(box);
});
