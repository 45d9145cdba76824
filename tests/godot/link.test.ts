// The game comes first, whether its server is absent, wrong or strict.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished } from "vitest";
import { type WebSocket, WebSocketServer } from "ws";
import { type Json, until } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { runWorkshop } from "./lab";
import { test } from "./with-godot";

test("with no server, memory stays flat, the log is empty and the game ends", async ({ box }) => {
  await box.server.stop();
  const game = new Lab(runWorkshop(box, { settings: { "statescope/server/buffer_kib": 64 } }));
  const warm = Number(await game.order("spawn 30"));
  // Unbounded, these 2,000 machines' records would take more than a megabyte.
  expect(Number(await game.order("spawn 200")) - warm).toBeLessThan(200_000);
  await game.quit();
  expect(await game.process.result).toMatchObject({ code: 0, stderr: "" });
});

test("where it does not record, it connects to nothing and its methods do nothing", async ({ box }) => {
  const game = new Lab(runWorkshop(box, { settings: { "statescope/debug/record": false } }));
  await game.order("flicker");
  await game.order("frames 30");
  await game.quit();
  expect(await game.process.result).toMatchObject({ code: 0, stderr: "" });
  expect(await box.json("ls")).toEqual([]);
});

test("a URL that cannot work is one warning", async ({ box }) => {
  const game = new Lab(runWorkshop(box, { env: { STATESCOPE_URL: "ftp://127.0.0.1:port" } }));
  await game.quit();
  expect(game.process.stderr.match(/WARNING|ERROR/g)).toEqual(["WARNING"]);
  expect(game.process.stderr).toContain("STATESCOPE_URL");
});

/** A server that says only what the test tells it to. */
async function mockServer(): Promise<{ url: string; next: () => Promise<[WebSocket, Json[]]> }> {
  const listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => listener.close());
  const connections: [WebSocket, Json[]][] = [];
  listener.on("connection", (socket) => {
    const heard: Json[] = [];
    socket.on("error", () => socket.terminate());
    socket.on("message", (data) => heard.push(JSON.parse(String(data))));
    socket.once("message", () => connections.push([socket, heard]));
  });
  await once(listener, "listening");
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  return { url, next: () => until("a hello", () => connections.shift()) };
}

test("malformed messages change nothing, log nothing and lose no record", async ({ box }) => {
  const server = await mockServer();
  const game = new Lab(runWorkshop(box, { env: { STATESCOPE_URL: server.url } }));
  const [socket, heard] = await server.next();
  const odd = [
    null,
    true,
    -1,
    1e300,
    "",
    "x",
    "99999999999999999999",
    [],
    [[]],
    {},
    { integer: [] },
    { vector: 1 },
  ];
  let id = 0;
  const valid = () => ({
    id: String(++id),
    verb: "VERB_SET",
    machines: ["1"],
    name: "speed",
    value: { text: "x" },
  });
  socket.send(JSON.stringify({ welcome: { breakpoints: { breakpoints: 7 } } }));
  for (const value of odd) {
    const filter = {
      machine: value,
      chart: value,
      kinds: value,
      enters: value,
      reason: value,
      event: "None",
    };
    const messages = [
      ...["welcome", "ack", "command", "breakpoints", "watched", "news"].map((key) => ({ [key]: value })),
      { watched: { machines: [value] } },
      { breakpoints: { breakpoints: [{ id: value, match: filter, condition: value, hitCount: value }] } },
      ...["id", "verb", "machines", "name", "value", "by", "deadline"].map((key) => ({
        command: { ...valid(), [key]: value },
      })),
      { command: { ...valid(), verb: "VERB_FORCE", machines: [value], name: value } },
    ];
    for (const message of messages) socket.send(JSON.stringify(message));
  }
  socket.send(JSON.stringify({ command: valid() }));
  await until("the last outcome", () => heard.some((message) => message.outcome?.command === String(id)));
  expect(heard.flatMap((message) => message.outcome?.results ?? []).filter((row) => row.taken)).toEqual([]);

  socket.terminate();
  const [second, again] = await server.next();
  second.send(JSON.stringify({ welcome: { position: "0" } }));
  expect(await until("a batch", () => again.find((message) => message.batch))).toMatchObject({
    batch: { position: 0 },
  });
  expect(game.process.stderr).toBe("");
});

test("a server that claims records it cannot have is left, with a warning", async ({ box }) => {
  const server = await mockServer();
  const game = new Lab(runWorkshop(box, { env: { STATESCOPE_URL: server.url } }));
  const [socket, heard] = await server.next();
  socket.send(JSON.stringify({ welcome: { position: "1000000" } }));
  await expect.poll(() => game.process.stderr).toContain("never made");
  expect(heard).toHaveLength(1);
  await game.order("frames 1");
});

test("a game that allows no control obeys no command or breakpoint, whatever the server sends", async ({
  box,
}) => {
  const server = await mockServer();
  const settings = { "statescope/debug/allow_control": false };
  const game = new Lab(runWorkshop(box, { settings, env: { STATESCOPE_URL: server.url } }));
  const [socket, heard] = await server.next();
  socket.send(JSON.stringify({ welcome: { breakpoints: { breakpoints: [{ id: 1, match: {} }] } } }));
  socket.send(JSON.stringify({ command: { id: "1", verb: "VERB_PAUSE", machines: ["0"] } }));
  const { outcome } = await until("the outcome", () => heard.find((message) => message.outcome));
  expect(outcome.results).toMatchObject([
    { taken: false, message: expect.stringContaining("allow_control") },
  ]);
  await game.order("chase");
});
