// The server as a process: starting, stopping, wrong messages and foreign pages.
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect } from "vitest";
import type { Sandbox } from "./harness";
import { Reporter, story, tellStory } from "./reporter";
import { expectError, recordingWhere, test } from "./with-sandbox";

describe("serve", () => {
  test.for(["SIGINT", "SIGTERM"] as const)(
    "stops cleanly on %s, and keeps its recordings",
    async (signal, { box }) => {
      await (await tellStory(box)).end();
      const history = await box.json("history");
      expect(await box.server.stop(signal)).toMatchObject({ code: 0 });
      expect(readdirSync(box.data).filter((name) => name.includes(".statescope"))).toHaveLength(1);
      await box.serve();
      expect(await box.json("history")).toEqual(history);
    },
  );

  test("says what to do about a port in use", async ({ box }) => {
    expectError(await box.cli("serve", "--port", box.port, "--data", "other"), /in use.*--port/);
  });

  test("says what to do about a data folder that cannot be written", async ({ box }) => {
    writeFileSync(join(box.dir, "plain"), "");
    expectError(await box.cli("serve", "--port", "0", "--data", "plain/below"), /plain\/below.*--data/);
  });

  test("says what to do about an address that is none", async ({ box }) => {
    expectError(await box.cli("serve", "--port", "0", "--data", "other", "--bind", "lan"), /IP address/);
  });

  test("records into the user's data folder by default", async ({ box }) => {
    await box.start("statescope", ["serve", "--port", "0"]).printed(/http:/);
    expect(readdirSync(join(box.dir, "data"))).toEqual(["statescope"]);
  });

  test("a game that vanishes may resume, and in the end is abrupt", async ({ box }) => {
    const game = await tellStory(box);
    game.socket.terminate();
    await recordingWhere(box, (recording) => !recording.live);
    expect(await recordingWhere(box, (recording) => recording.ended)).toMatchObject({ ended: "abrupt" });
  });
});

describe("a wrong message closes its connection with a reason, and harms no recording", () => {
  const late = { time: 200, machine: "door", to: "Shut" };
  const report = (position: number, ...entries: object[]) =>
    JSON.stringify({ report: { position, entries } });
  const wrong: Record<string, string | Buffer> = {
    "broken JSON": "{nonsense",
    "broken protobuf": Buffer.from([0xff, 0xff, 0xff, 0x07, 0x01]),
    "an empty message": Buffer.alloc(0),
    "a position that skips ahead": report(story.length + 5, late),
    "time that goes back after a right entry": report(story.length, late, { ...late, to: "Open", time: 150 }),
    "a second hello": JSON.stringify({ hello: { protocol: 1, recording: "another-id", game: "story" } }),
    "an oversized message": report(story.length, { ...late, event: "x".repeat(600_000) }),
  };

  test.for(Object.entries(wrong))("%s", async ([, message], { box }) => {
    const bystander = await Reporter.join(box, { game: "bystander" });
    const game = await tellStory(box);
    const before = await box.json("history", "-r", game.id);
    game.socket.send(message);
    expect(await game.closed).toMatch(/\w+ \w+/);
    expect(await box.json("history", "-r", game.id)).toEqual(before);

    await bystander.report([late]);
    const resumed = await Reporter.join(box, { recording: game.id });
    await resumed.report([late]);
    expect(await box.json("history", "-r", game.id)).toMatchObject([...before, { to: "Shut", time: 200 }]);
  });

  test.for([
    [{ report: { entries: [late] } }, /hello/i],
    [{ hello: { protocol: 99, recording: "abcdefgh", game: "g" } }, /protocol/],
    [{ hello: { protocol: 1, recording: "../../escape", game: "g" } }, /recording/],
  ] as const)("%j as the first message", async ([message, reason], { box }) => {
    const game = await Reporter.open(box);
    game.send(message);
    expect(await game.closed).toMatch(reason);
    expect(await box.json("ls")).toEqual([]);
  });
});

describe("Host and Origin", () => {
  const upgrade = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": Buffer.alloc(16).toString("base64"),
  };

  // The connection always goes to the sandbox's server; only the headers name another.
  async function statuses(box: Sandbox, headers: Record<string, string>): Promise<number[]> {
    const ask = async (method: string, path: string, more = {}) => {
      const sent = request(box.url + path, { method, agent: false, headers: { ...headers, ...more } }).end();
      const [response] = await Promise.race([once(sent, "response"), once(sent, "upgrade")]);
      response.socket.destroy();
      return response.statusCode;
    };
    return Promise.all([
      ask("GET", "/"),
      ask("POST", "/api/v1/recordings"),
      ask("POST", "/api/v1/nothing"),
      ask("GET", "/api/v1/viewer", upgrade),
      ask("GET", "/api/v1/game", upgrade),
    ]);
  }

  test("foreign ones get 403 before routing, upgrades too", async ({ box }) => {
    const foreign: Record<string, string>[] = [
      { Origin: "http://evil.example" },
      { Origin: "null" },
      { Origin: "http://127.0.0.1:1" },
      { Origin: `http://localhost.evil.example:${box.port}` },
      { Host: `evil.example:${box.port}` },
      { Host: `evil.example:${box.port}`, Origin: `http://evil.example:${box.port}` },
    ];
    for (const headers of foreign) {
      expect(await statuses(box, headers), JSON.stringify(headers)).toEqual([403, 403, 403, 403, 403]);
    }
  });

  test("the server's own are let in", async ({ box }) => {
    const local = `localhost:${box.port}`;
    const own: Record<string, string>[] = [
      {},
      { Origin: box.url },
      { Host: local, Origin: `http://${local}` },
    ];
    for (const headers of own) expect(await statuses(box, headers)).toEqual([200, 200, 404, 101, 101]);
  });
});
