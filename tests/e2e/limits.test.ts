// The limits in docs/promises.md, at their real sizes. tests/api/limits_test.cpp has those that are too big
// to reach here.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect } from "vitest";
import { requireTokens, Viewer } from "./access";
import { bearer, type Sandbox, until } from "./harness";
import { Reporter, tellStory } from "./reporter";
import { test } from "./with-sandbox";

async function send(box: Sandbox, bytes: string) {
  const socket = connect(Number(box.port), "127.0.0.1").on("error", () => {});
  await once(socket, "connect");
  socket.write(bytes);
  return socket;
}

const start = (path: string) => `POST /api/v1/${path} HTTP/1.1\r\nHost: localhost\r\n`;

describe("a game may reach the limit, and is told when it passes it", () => {
  const bytes = (slot: number) => Buffer.from(new Uint32Array([slot]).buffer).toString("base64");

  test.for<[string, number, (size: number) => object, RegExp]>([
    ["a name", 1024, (size) => ({ machine: "m".repeat(size), chart: "C", to: "A" }), /1,024 bytes/],
    ["nesting", 256, (size) => ({ machine: "m", to: Array(size).fill("A").join("/") }), /256 deep/],
  ])("%s", async ([, limit, entry, reason], { box }) => {
    const game = await Reporter.join(box);
    await game.report([entry(limit)]);
    await expect(game.report([entry(limit + 1)])).rejects.toThrow(reason);
  });

  test("a message", async ({ box }) => {
    const game = await Reporter.join(box);
    const report = JSON.stringify({ report: { entries: [{ machine: "m", to: "A" }] } });
    game.socket.send(report.padEnd(512 * 1024));
    await game.receive((message) => message.ack);
    game.socket.send(report.padEnd(512 * 1024 + 1));
    expect(await game.closed).toMatch(/512 KiB/);
  });

  test("a slot", async ({ box }) => {
    const game = await Reporter.join(box);
    game.send({
      catalog: { charts: [{ id: 1, name: "C" }], steps: [{ id: 1, kind: "KIND_BEGAN", chart: 1 }] },
    });
    const details = [{ machine: 1, name: "m" }];
    game.send({ batch: { slots: bytes(4_194_304), steps: bytes(1), counts: [1], times: [0], details } });
    expect(await game.closed).toMatch(/slot 4194304 is too high/);
  });
});

describe("a request past a limit is refused before its body is sent", () => {
  test.for([
    ["a body", `${start("send")}Content-Length: ${512 * 1024 + 1}\r\n\r\n`, /512 KiB/],
    ["an upload", `${start("file")}Content-Length: ${2 ** 34 + 1}\r\n\r\n`, /16 GiB/],
    ["a header's line", `${start("send")}X-Long: ${"x".repeat(70_000)}`, /64 KiB/],
    ["a header", `${start("send")}${`X-Long: ${"x".repeat(1000)}\r\n`.repeat(70)}`, /64 KiB/],
  ] as const)("%s", async ([, request, reason], { box }) => {
    const answer = await text(await send(box, request));
    expect(answer).toMatch(/^HTTP\/1.1 413/);
    expect(answer).toMatch(reason);
  });
});

test("JSON that nests too deep is refused", async ({ box }) => {
  const body = `{"among": ${"[".repeat(100_000)}`;
  expect((await fetch(`${box.url}/api/v1/totals`, { method: "POST", body })).status).toBe(400);
  await tellStory(box);
  const data = "[".repeat(500) + "]".repeat(500);
  expect((await box.api("send", { machine: "door", event: "Knock", data })).status).toBe(400);
});

test("a client that takes all its viewers and calls leaves others theirs", async ({ box }) => {
  const { view } = await requireTokens(box);
  const greedy = await Promise.all(Array.from({ length: 256 }, () => Viewer.open(box, bearer(view))));
  await expect(Viewer.open(box, bearer(view))).rejects.toThrow(/429/);
  for (const viewer of greedy.slice(0, 16)) {
    for (let call = 0; call < 64; ++call) viewer.send("wait", { machine: "m", state: "A", timeout: 3600 });
    expect((await viewer.call("whoami")).error.code).toBe("CODE_BUSY");
  }
  const refused = await box.api("recordings", {}, view);
  expect(refused).toMatchObject({
    status: 429,
    body: { error: { message: expect.stringMatching(/1024 for one/) } },
  });
  expect(await (await Viewer.open(box)).call("recordings")).toHaveProperty("recordings");

  greedy[0]?.socket.terminate();
  await expect.poll(async () => (await box.api("recordings", {}, view)).status).toBe(200);
});

test("a viewer that never reads is cut off, and one that reads is not", async ({ box }) => {
  const game = await Reporter.join(box);
  const name = (n: number) => `${n}`.padEnd(1000, "x");
  for (let first = 0; first < 2000; first += 400) {
    await game.report(
      Array.from({ length: 400 }, (_, n) => ({ machine: name(first + n), chart: "C", to: "A" })),
    );
  }
  const [deaf, attentive] = [await Viewer.open(box), await Viewer.open(box)];
  deaf.socket.pause();
  let cut = false;
  // A paused socket learns of the cut only by writing.
  const ask = JSON.stringify({ machines: { limit: 2000 } });
  await until(
    "the cut",
    async () => {
      deaf.socket.send(ask, (error) => {
        cut ||= Boolean(error);
      });
      expect((await attentive.call("machines", { limit: 2000 })).machines.machines).toHaveLength(2000);
      attentive.replies.length = 0;
      return cut;
    },
    170_000,
  );
});

test("a long JSON reply is right, and takes the server little more memory than its own length", async ({
  box,
}) => {
  const game = await Reporter.join(box);
  const count = 30_000;
  await game.report(Array.from({ length: count }, (_, n) => ({ machine: "m", to: `S${n % 2}`, time: n })));
  const peak = () =>
    1024 * Number(readFileSync(`/proc/${box.server.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)?.[1]);
  const short = (await box.api("records", { limit: 3 })).body;
  const before = peak();
  const long = (await box.api("records", { limit: count })).body;
  expect(long.records).toHaveLength(count);
  expect({ ...long, records: long.records.slice(0, 3), cursor: short.cursor, more: true }).toEqual(short);
  // A sanitizer keeps what was freed.
  if (!/asan|tsan/.test(readFileSync(`/proc/${box.server.pid}/maps`, "utf8"))) {
    expect(peak() - before).toBeLessThan(8 * JSON.stringify(long).length);
  }
});
