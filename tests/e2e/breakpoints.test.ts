// Breakpoints stop a game exactly where they match.
import { expect } from "vitest";
import type { Sandbox } from "./harness";
import { Lab } from "./lab";
import { command, expectError, test } from "./with-sandbox";

/** The game reads its messages in order, so it has the breakpoint by the time that it runs a later command. */
const addBreakpoint = (box: Sandbox, ...args: string[]) => box.json("break", "add", ...args);

const hits = (box: Sandbox) => box.json("history", "--kind", "break");

test("it can pause all machines, or call the game's own hook", async ({ box }) => {
  const lab = await Lab.start(box);
  await addBreakpoint(box, "sentry/2", "--enters", "Alert", "--action", "pause-all");
  await addBreakpoint(box, "sentry/3", "--enters", "Alert", "--action", "hook");
  await command(box, "send", "sentry/2", "Alarm");
  expect([await lab.order("paused"), await lab.order("hooked")]).toEqual(["yes", "no"]);
  await command(box, "resume");
  await command(box, "send", "sentry/3", "Alarm");
  expect(await lab.order("hooked")).toBe("yes");
  await command(box, "resume");
  expect([await lab.order("paused"), await lab.order("hooked")]).toEqual(["no", "no"]);
});

test("the game's hook is told when its server has gone", async ({ box }) => {
  const lab = await Lab.start(box);
  await addBreakpoint(box, "hero", "--enters", "Dash", "--action", "hook");
  await command(box, "send", "hero", "Rush");
  expect([await lab.order("state"), await lab.order("hooked")]).toEqual(["Dash", "yes"]);
  await box.server.stop("SIGKILL");
  await expect.poll(() => lab.order("state")).toBe("Walk");
  expect([await lab.order("paused"), await lab.order("hooked")]).toEqual(["no", "no"]);
});

test("they are listed and removed, and a removed one no longer stops", async ({ box }) => {
  await Lab.start(box);
  const added = await addBreakpoint(box, "hero", "--enters", "Walk", "--if", "health > 5");
  expect(added).toMatchObject([
    { id: 1, game: "lab", condition: "health > 5", hit_count: 1, action: "pause" },
  ]);
  const [second] = await addBreakpoint(box, "--chart", "Sentry", "--kind", "refusal");
  expect(await box.json("break", "list")).toEqual([...added, second]);
  expectError(await box.cli("break", "remove", "9"), /no breakpoint 9/);
  expect(await box.json("break", "remove", "1")).toEqual([second]);
  await command(box, "send", "hero", "Go");
  expect(await hits(box)).toEqual([]);
  expect(await box.json("break", "remove", "all")).toEqual([]);
});

test("a misspelt state in one for a running game gets the nearest name", async ({ box }) => {
  await Lab.start(box);
  expectError(await box.cli("break", "add", "hero", "--enters", "Wlak"), /did you mean "Walk"/);
});
