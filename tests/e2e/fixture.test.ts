// A file of each format version must stay readable. These are short runs of crowd and games/lab.cpp.
import { join } from "node:path";
import { expect } from "vitest";
import { repository } from "./harness";
import { test } from "./with-sandbox";

test("a game's own file of format 1 opens", async ({ box }) => {
  const ask = (...args: string[]) =>
    box.json(...args, "-r", join(repository, "tests/fixtures/stream-1.statescope"));
  expect(await ask("ls")).toMatchObject([{ game: "crowd", transitions: 12, dropped: 0, ended: "clean" }]);
  expect(await ask("machines")).toMatchObject([{ states: ["Patrol"] }, { states: ["Attack"] }]);
});

test("a recording of format 1 opens", async ({ box }) => {
  const ask = (...args: string[]) =>
    box.json(...args, "-r", join(repository, "tests/fixtures/format-1.statescope"));
  expect(await ask("ls")).toMatchObject([
    { game: "lab", transitions: 3, dropped: 0, ended: "clean", time: 3.37 },
  ]);
  expect(await ask("history", "hero", "--kind", "refusal,handled,transition")).toMatchObject([
    { time: 0.94, event: "Strike", reason: "guards refused", guards: [{ name: "in_range" }, {}, {}] },
    { time: 1.08, event: "Hit", value: 30 },
    { time: 1.14, frame: 114, from: "Idle", to: "Walk", by: "tester" },
    { time: 1.2, from: "Walk", to: "Idle" },
    { time: 2.2, event: "Stop", count: 20 },
    { time: 2.3, event: "Strike" },
  ]);
  expect(await ask("machines", "hero", "--at", "2", "--values")).toMatchObject([
    { states: ["Idle"], values: { health: 70, mood: "Angry", position: [0, 0] } },
  ]);
  expect(await ask("why", "sentry/1", "--at", "2")).toMatchObject([
    { entries: [{ causes: [{ machine: "hero" }] }] },
  ]);
  expect(await ask("bookmarks")).toEqual([{ time: 0.5, text: "the hero would not strike", by: "cli" }]);
});
