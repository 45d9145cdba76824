// The server takes what the addon really sent. This needs no Godot; `npm run capture:godot` renews it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { WebSocket } from "ws";
import type { Sandbox } from "../e2e/harness";
import { recordingWhere, test } from "../e2e/with-sandbox";

/** Sends one captured connection, and gives the reason that the server closed it with. */
async function replay(box: Sandbox, name: string): Promise<string> {
  const text = readFileSync(new URL(`captured/${name}.jsonl`, import.meta.url), "utf8");
  const socket = new WebSocket(`ws://127.0.0.1:${box.port}/api/v1/game`);
  await once(socket, "open");
  const closed = once(socket, "close");
  for (const line of text.trimEnd().split("\n")) socket.send(line);
  if (!text.includes('"goodbye"')) socket.close();
  return String((await closed)[1]);
}

const machinesAtTheEnd = [
  { name: "gate", states: ["Calm"] },
  { name: "sentry/1", states: ["Alert"] },
  { name: "sentry/2", states: ["Calm"] },
  { name: "sentry/3", states: ["Calm"] },
  {
    name: "hero",
    states: ["Attack"],
    values: { health: 70, position: [1.5, -2], mood: "Calm", ratio: "NaN" },
  },
];

test("both connections make one whole recording", async ({ box }) => {
  expect(await replay(box, "first")).toBe("");
  await recordingWhere(box, (recording) => !recording.live);
  expect(await replay(box, "second")).toBe("");
  expect(await box.json("ls")).toMatchObject([{ game: "lab", transitions: 4, dropped: 0, ended: "clean" }]);
  expect(await box.json("machines", "--values")).toMatchObject(machinesAtTheEnd);
  const history = await box.json("history", "hero");
  expect(history.filter((row) => row.text !== "at")).toMatchObject([
    { kind: "began", to: "Idle" },
    { kind: "value", text: "health", value: 70 },
    { kind: "handled", event: "Hit", value: 30, by: "cli" },
    { kind: "refusal", event: "Stop", reason: "no transition" },
    { kind: "value", text: "position" },
    { kind: "transition", to: "Dash", event: "Rush" },
    { kind: "break" },
    { kind: "paused" },
    { kind: "resumed" },
    { kind: "transition", to: "Walk", file: "res://games/lab/table.gd" },
    { kind: "transition", to: "Attack", cause: "command" },
  ]);
});

test("the second alone makes a counted gap, and then the right states", async ({ box }) => {
  expect(await replay(box, "second")).toBe("");
  expect(await box.json("ls")).toMatchObject([{ transitions: 1, dropped_transitions: 3, ended: "clean" }]);
  expect(await box.json("machines", "--values")).toMatchObject(machinesAtTheEnd);
});
