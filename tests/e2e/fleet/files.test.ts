// What a fleet keeps in NATS and on its servers' disks.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Sandbox, until } from "../harness";
import { download, Reporter, story, tellStory } from "../reporter";
import { crowd, expectTheTruth } from "../truth";
import { expectError } from "../with-sandbox";
import { Fleet, listed, metrics } from "./fleet";

function cached(box: Sandbox): number[] {
  const folder = join(box.data, "nats-copies");
  const names = readdirSync(folder).filter((name) => /\.(cached|statescope)$/.test(name));
  return names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
}

async function recordStory(box: Sandbox): Promise<string> {
  const game = await tellStory(box);
  await game.end();
  return game.id;
}

test("a closed recording is chunks and no batches, and a wrong chunk is noticed", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    await crowd(b, { machines: 500, transitions: 300_000, truth: "truth.csv" }, { STATESCOPE_URL: a.url })
      .result;
    await fleet.stored();
    expect((await fleet.nats.stream("BATCHES_0")).state.messages).toBe(0);
    const { state } = await fleet.nats.stream("FILES");
    expect(state.messages).toBeGreaterThan(1);
    await a.server.stop("SIGKILL");
    await expectTheTruth(b, 300_000);

    const [subject = ""] = Object.keys(state.subjects);
    await fleet.nats.request(subject, "\x12\x05wrong", "Nats-Rollup: sub");
    await a.serve();
    expectError(await a.cli("machines"), /does not match its checksums/);
    expect(await a.cli("rm", subject.split(".")[2] ?? "")).toMatchObject({ code: 0 });
    expect((await fleet.nats.stream("FILES")).state.messages).toBe(0);
  }));

test("notes, pins, uploads and deletes reach every server", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const game = await tellStory(a);
    await b.api("note", { text: "live", time: 2 });
    await b.cli("pin");
    expectError(await b.cli("rm", game.id), /is live/);
    const early = await download(b, game.id, "early.statescope");
    await game.report([{ time: 101, machine: "door", to: "Shut" }]);
    await game.end();
    await fleet.stored();
    await a.api("note", { text: "closed", time: 3 });
    const notes = { bookmarks: [{ text: "level loaded" }, { text: "live" }, { text: "closed" }] };
    for (const box of [a, b]) expect((await box.api("bookmarks")).body).toMatchObject(notes);
    expectError(await a.cli("rm", game.id), /is pinned/);

    const whole = await download(b, game.id);
    expect(await a.json("open", whole)).toMatchObject([{ id: game.id }]);
    expect(await a.json("open", early)).toMatchObject([{ id: `${game.id}-2` }]);
    expect(await b.json("history", "-r", `${game.id}-2`)).toEqual(await b.json("history", "-r", early));
    await a.cli("unpin", game.id);
    for (const id of [`${game.id}-2`, game.id]) expect(await b.cli("rm", id)).toMatchObject({ code: 0 });
    expect(await a.json("ls")).toEqual([]);
    expect((await fleet.nats.stream("FILES")).state.messages).toBe(0);
    await until("the copies to go", () => cached(a).length + cached(b).length === 0);

    await b.json("open", whole);
    await b.api("note", { text: "uploaded", time: 4 });
    notes.bookmarks.push({ text: "uploaded" });
    expect((await a.api("bookmarks")).body).toMatchObject(notes);
  }));

test("the cache keeps to its size, and retention to the fleet's", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair("--cache-size", "400kB", "--nats-streams", "3");
    const ids: string[] = [];
    while (ids.length < 5) ids.push(await recordStory(a));
    await fleet.stored();
    const streams = await Promise.all([0, 1, 2].map((number) => fleet.nats.stream(`BATCHES_${number}`)));
    expect(streams.map(({ state }) => state.messages)).toEqual([0, 0, 0]);
    const expected = await a.json("history");
    for (const id of [...ids, ...ids]) {
      expect(await b.json("history", "-r", id)).toEqual(expected);
      for (const box of [a, b]) expect(cached(box).reduce((x, y) => x + y, 0)).toBeLessThanOrEqual(400_000);
    }
    expect((await metrics(b)).fetched_files_total).toBe(10);

    await b.cli("pin", ids[0] ?? "");
    await fleet.add("--max-size", "1kB");
    await until("retention", async () => (await a.json("ls")).length === 2);
    expect((await b.json("ls")).map(({ id }) => id)).toEqual([ids[4], ids[0]]);
  }));

test("a long recording gets a checkpoint, from which another server goes on", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const game = await tellStory(a);
    // Repeats add no record, but they are in the stream all the same.
    const repeat = { report: { position: 0, entries: [{ machine: "x".repeat(500_000) }] } };
    for (let count = 0; count < 70; count++) game.send(repeat);
    await game.report([{ time: 101, machine: "door", to: "Shut" }]);
    await until("the batches to be purged", async () => {
      const { stored_files_total } = await metrics(a);
      return stored_files_total === 1 && (await fleet.nats.stream("BATCHES_0")).state.bytes < 5_000_000;
    });
    await game.report([{ time: 102, machine: "door", to: "Open" }]);
    const before = await a.json("history");
    await a.server.stop("SIGKILL");
    await (await Reporter.join(b, { recording: game.id })).end();
    expect(await b.json("history")).toEqual(before);
    await listed(
      b,
      game.id,
      ({ position, ended }) => position === `${story.length + 2}` && ended === "clean",
    );
  }));

test("a crashed game's tail is uploaded by its next run, to another server", () =>
  Fleet.with(1, async (fleet) => {
    // Servers need not agree on the number of streams.
    const [a, b] = [await fleet.add("--nats-streams", "8"), await fleet.add()];
    fleet.balancer.choose(a);
    const env = { STATESCOPE_URL: fleet.balancer.url };
    const game = crowd(
      b,
      { machines: 50, transitions: 4000, rate: 4000, truth: "truth.csv", crash: true },
      env,
    );
    expect(await game.result).toMatchObject({ code: null });
    fleet.balancer.choose(b);
    await crowd(b, { machines: 2, transitions: 2 }, env).result;
    const [next] = await a.json("ls");
    await a.cli("rm", next.id);
    await expectTheTruth(b, 4000, "abrupt");

    // Its own server collects the spool of a game on the same computer.
    await a.cli("rm", (await a.json("ls"))[0].id);
    await crowd(b, { machines: 50, transitions: 4000, truth: "truth.csv", crash: true }).result;
    await expectTheTruth(b, 4000, "abrupt");
  }));
