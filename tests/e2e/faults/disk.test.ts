// The server and its disk: when it is nearly full, and what retention deletes.
import { copyFileSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Sandbox, until } from "../harness";
import { Reporter } from "../reporter";
import { expectError } from "../with-sandbox";
import { Rig } from "./rig";
import { SmallDisk } from "./small-disk";
import { expectTruth } from "./truth";

async function record(box: Sandbox, recording: string): Promise<void> {
  const game = await Reporter.join(box, { recording });
  await game.report([{ machine: "door", to: "Open" }]);
  await game.end();
}

function leaves(rig: Rig, ...ids: string[]): Promise<unknown> {
  return expect.poll(async () => (await rig.list()).recordings.map(({ id }) => id).sort()).toEqual(ids);
}

test("a nearly full disk stops recording, all are told, and what was missed is a counted gap", () =>
  Rig.with({ smallDisk: true }, async (rig) => {
    await rig.play(5000, ["--machines", 50, "--buffer", 2000]);
    await rig.progress();
    rig.disk.fill(SmallDisk.bytes / 20);
    await until("the game's log", () => rig.game.stderr.includes("the server's disk is nearly full"));
    expect((await rig.list()).notRecording).toMatch(/less than 3.36 MB free; it records again at 4.19 MB/);
    expect(await rig.box.cli("ls")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("not recording"),
    });
    await expect(Reporter.join(rig.box)).rejects.toThrow(/nearly full/);

    const { recordings } = await rig.list();
    const download = await fetch(`${rig.box.url}/api/v1/file/${recordings[0].id}`);
    expect(download.status).toBe(200);
    const upload = await fetch(`${rig.box.url}/api/v1/file`, { method: "POST", body: await download.blob() });
    expect(upload.status).toBe(413);
    // By then the game's buffer has long overflowed.
    await until("the recording to close", async () => (await rig.list()).recordings[0].ended);
    expect(rig.disk.free).toBeGreaterThan(SmallDisk.bytes / 40);

    rig.disk.empty();
    await rig.progress();
    expect((await rig.list()).notRecording).toBe("");
    await rig.game.stop("SIGTERM");
    expect((await expectTruth(rig, 50, "clean")).dropped).toBeGreaterThan(0);
    expect(rig.box.server.stderr.match(/not recording|recording again/g)).toEqual([
      "not recording",
      "recording again",
    ]);
  }));

test("a game alone cannot fill the disk", () =>
  Rig.with({ smallDisk: true, serverFlags: ["--keep-free", "28MB"] }, async (rig) => {
    rig.game = rig.box.start("crowd", ["--machines", "5000", "--transitions", "20000000"]);
    await until("the server to stop", async () => (await rig.list()).notRecording);
    expect(rig.disk.free).toBeGreaterThan(14_000_000);
  }));

test("--max-size deletes the oldest, and spares the pinned, the live and the newest", () =>
  Rig.with({ serverFlags: ["--max-size", "1kB"] }, async (rig) => {
    await Reporter.join(rig.box, { recording: "a-is-live" });
    await record(rig.box, "b-is-pinned");
    expect(await rig.box.json("pin", "b")).toMatchObject([{ id: "b-is-pinned", pinned: true }]);
    await record(rig.box, "c-is-older");
    await record(rig.box, "d-is-newest");
    await leaves(rig, "a-is-live", "b-is-pinned", "d-is-newest");
    expectError(await rig.box.cli("rm", "b"), /is pinned.*statescope unpin b-is-pinned/);
    expect((await rig.box.cli("ls")).stdout).toMatch(/b-is-pinned .* ended, pinned/);
    await rig.box.json("unpin", "b");
    await leaves(rig, "a-is-live", "d-is-newest");
    expect(readdirSync(rig.box.data).filter((name) => /^[bc]-/.test(name))).toEqual([]);
  }));

test("--max-age goes by the last write, keeps pins over a restart, and ignores a jump of the clock", () =>
  Rig.with({ fakeClock: true, serverFlags: ["--max-age", "30d"] }, async (rig) => {
    const file = (id: string) => join(rig.box.data, `${id}.statescope`);
    const ages = { "a-is-old": 31, "b-is-pinned": 400, "c-is-young": 29, "d-is-pinned": 31 };
    for (const id of Object.keys(ages)) await record(rig.box, id);
    for (const id of ["b", "d"]) await rig.box.json("pin", id);
    await rig.kill();
    for (const [id, days] of Object.entries(ages)) utimesSync(file(id), 0, Date.now() / 1000 - days * 86_400);
    copyFileSync(file("a-is-old"), join(rig.box.dir, "sent.statescope"));
    await rig.serve();
    await leaves(rig, "b-is-pinned", "c-is-young", "d-is-pinned");

    await rig.box.json("open", "sent.statescope");
    rig.clock.set(1000);
    await rig.box.json("unpin", "d");
    await leaves(rig, "a-is-old", "b-is-pinned", "c-is-young");
  }));

test("a limit with a doubtful unit is refused, since it would delete recordings", () =>
  Rig.with({}, async ({ box }) => {
    for (const age of ["30", "6m", "0d", "-1d"])
      expectError(await box.cli("serve", `--max-age=${age}`, "--port=0"), /such as 30d/);
    for (const size of ["20", "0GB", "1,5GB"])
      expectError(await box.cli("serve", `--max-size=${size}`, "--port=0"), /such as 500MB/);
  }));
