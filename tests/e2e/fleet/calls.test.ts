// Whichever server a client reaches, it gets the same, wherever the game is.
import { expect, test } from "vitest";
import { logIn, Viewer } from "../access";
import { bearer, type Json, type Sandbox, until } from "../harness";
import { Lab } from "../lab";
import { download, Reporter, story, tellStory } from "../reporter";
import { command, expectError } from "../with-sandbox";
import { Fleet, listed, metrics } from "./fleet";

const questions = [["machines"], ["history"], ["why", "door"], ["stats"], ["findings"], ["export"]];
const answers = (box: Sandbox, ...more: string[]) =>
  Promise.all(questions.map((question) => box.cli(...question, ...more)));

/** Holds a call until its answer is no longer at this version. */
async function follow(box: Sandbox, method: string, since: string, request = {}) {
  const response = await fetch(`${box.url}/api/v1/${method}?since=${since}`, {
    method: "POST",
    body: JSON.stringify(request),
  });
  return { version: response.headers.get("Statescope-Version") ?? "", body: (await response.json()) as Json };
}

test("a list does not read the entries that it already has", () =>
  Fleet.with(1, async (fleet) => {
    const box = await fleet.add();
    const [recordings, lists, bytesToReadOne] = [40, 10, 100];
    for (let made = 0; made < recordings; made++) await (await Reporter.join(box)).end();
    await fleet.stored();
    const before = fleet.bytesToNats(box);
    for (let asked = 0; asked < lists; asked++)
      expect((await box.api("recordings")).body.recordings).toHaveLength(recordings);
    expect(fleet.bytesToNats(box) - before).toBeLessThan(recordings * lists * bytesToReadOne);
  }));

test("a recording is built once, and read on both, live and closed", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const game = await tellStory(a);
    await listed(b, game.id, ({ live, position }) => live && position === `${story.length}`);
    const live = await answers(a);
    expect(live.map(({ code }) => code)).not.toContain(2);
    expect(await answers(b)).toEqual(live);
    expect(await b.json("history", "-r", await download(b, game.id))).toEqual(await a.json("history"));
    const among = { among: { game: "story" } };
    expect((await b.api("totals", among)).body).toEqual((await a.api("totals", among)).body);
    expect(await metrics(a)).toMatchObject({ records_total: story.length, building_recordings: 1 });
    expect(await metrics(b)).toMatchObject({ records_total: 0, building_recordings: 0, pages_read_total: 0 });
    expect(await Promise.all([a, b].map(metrics))).toMatchObject([{ recordings: 1 }, { recordings: 1 }]);

    await game.end();
    expect(await b.json("ls")).toMatchObject([{ id: game.id, ended: "clean", live: false }]);
    await fleet.stored();
    expect(await answers(b)).toEqual(await answers(a));
    expect(await b.cli("export")).toEqual(live.at(-1));
    expect(await metrics(b)).toMatchObject({ pages_read_total: 0, fetched_files_total: 1 });
  }));

test("a live view follows its game from server to server, and to its end", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const first = await Reporter.join(a);
    // These get their times from the server, and a takeover must not give them new ones.
    await first.report([{ machine: "door", to: "Shut" }]);
    const watch = b.start("statescope", ["watch", "--json"]);
    const before = await b.json("history");
    let game = first;
    for (const [index, box] of [a, b, a].entries()) {
      if (index > 0) game = await Reporter.join(box, { recording: first.id });
      await until(`the watch to see step ${index}`, async () => {
        await game.report([{ machine: "door", to: `Step${index}` }]);
        return watch.stdout.includes(`Step${index}`);
      });
    }
    await first.closed;
    expect((await b.json("history"))[0]).toEqual(before[0]);
    await game.end();
    expect(await watch.result).toMatchObject({ code: 0 });

    // Behind a load balancer the next call goes elsewhere, and must be held there too.
    await fleet.stored();
    const { version } = await follow(a, "bookmarks", "0");
    const held = follow(b, "bookmarks", version);
    await a.api("note", { text: "later" });
    expect((await held).body.bookmarks).toMatchObject([{ text: "later" }]);
  }));

test("a reply larger than a NATS message arrives whole", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const names = Array.from({ length: 1500 }, (_, index) => `${index}`.padStart(1000, "x"));
    const game = await Reporter.join(a);
    for (let start = 0; start < names.length; start += 300) {
      await game.report(
        names.slice(start, start + 300).map((machine) => ({ machine, chart: "C", to: "On" })),
      );
    }
    const { machines } = (await (await Viewer.open(b)).call("machines", { limit: 2000 })).machines;
    expect(machines.map(({ name }: Json) => name).sort()).toEqual(names.sort());
  }));

test("commands, waits and breakpoints find the game", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair();
    const early = b.cli("wait", "hero", "Walk", "--timeout", "60");
    const lab = await Lab.start(a);
    const other = await tellStory(b);
    expect(await command(b, "send", "hero", "Go")).toMatchObject({ code: 0, rows: [{ states: ["Walk"] }] });
    expect(await early).toMatchObject({ code: 0 });
    expect(await b.cli("wait", "hero", "Attack", "--timeout", "1")).toMatchObject({ code: 1 });
    expect(await a.cli("wait", "door", "Open", "-r", other.id)).toMatchObject({ code: 0 });
    expectError(await b.cli("send", "nobody", "Go"), /no machine "nobody"/);
    await other.end();

    expectError(await b.cli("break", "add", "hero", "--enters", "Wlak"), /did you mean "Walk"/);
    const added = await b.json("break", "add", "sentry/2", "--enters", "Alert", "--action", "pause-all");
    expect(await a.json("break", "list")).toEqual(added);
    const twin = await Lab.start(b);
    expectError(await b.cli("send", "hero", "Stop"), /could mean 2 live games/);
    expectError(await a.cli("wait", "hero", "Idle"), /could mean 2 live games/);
    await command(b, "send", "sentry/2", "Alarm", "-r", lab.id);
    await command(a, "send", "sentry/2", "Alarm", "-r", twin.id);
    expect([await lab.order("paused"), await twin.order("paused")]).toEqual(["yes", "yes"]);
    await a.json("break", "remove", "all");
    expect(await b.json("break", "list")).toEqual([]);
  }));

test("tokens and logins hold on every server, and a run's key guards its recording", () =>
  Fleet.with(1, async (fleet) => {
    const [a, b] = await fleet.pair("--public-url", "http://127.0.0.1:1");
    await Promise.all([a, b].map((box) => box.server.printed(/token add/)));
    const rows = [...(a.server.stdout + b.server.stdout).matchAll(/(\w+) +(sst_\w+)/g)];
    expect(rows.map(([, role]) => role)).toEqual(["admin", "control", "view", "report"]);
    const [admin, , , games] = rows.map(([, , secret]) => secret);
    a.env.STATESCOPE_TOKEN = b.env.STATESCOPE_TOKEN = admin;

    const [{ token }] = await a.json("token", "add", "ada", "--role", "control");
    const headers = { Cookie: (await logIn(a, token))?.replace(a.port, b.port) ?? "" };
    const viewer = await Viewer.open(b, headers);
    await Lab.start(a);
    await viewer.call("send", { machine: "hero", event: "Go", by: "someone else", timeout: 60 });
    expect(await a.json("history", "hero", "--to", "Walk")).toMatchObject([{ by: "ada" }]);
    await a.json("token", "revoke", "ada");
    expect(await viewer.closed).toMatch(/revoked/);
    expect((await fetch(`${b.url}/metrics`, { headers: bearer(token) })).status).toBe(401);

    const game = await Reporter.join(a, { token: games, key: "mine" });
    const steal = () => Reporter.join(b, { token: games, key: "theirs", recording: game.id });
    await expect(steal()).rejects.toThrow(/another game's/);
    await game.report(story);
    await (await Reporter.join(b, { token: games, key: "mine", recording: game.id })).end();
    await until("the file", async () => (await metrics(b)).building_recordings === 0);
    await expect(steal()).rejects.toThrow(/another game's/);

    // An admin's token is lost.
    a.env.STATESCOPE_TOKEN = undefined;
    const [rescue] = await a.json("token", "add", "owner", "--role", "admin", ...a.serveOptions.slice(0, 2));
    expect((await b.api("whoami", {}, rescue.token)).body).toMatchObject({ name: "owner" });
    const onLoopback = await fleet.add();
    expect((await onLoopback.api("recordings")).status).toBe(401);
  }));
