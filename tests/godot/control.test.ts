// Commands go through the game's own methods, and a pause holds all of the game.
import { expect } from "vitest";
import { type Json, type Sandbox, until } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { command, expectError, recorded } from "../e2e/with-sandbox";
import { runScene } from "./godot";
import { startWorkshop } from "./lab";
import { test } from "./with-godot";

/** A command first records its machine's values, so even a refused one makes them current. */
async function clock(box: Sandbox): Promise<Json> {
  await command(box, "set", "Clock", "frames", "0");
  const [{ values }] = await box.json("machines", "Clock", "--values");
  return values;
}

test("force passes its payload, and answers with the state read back and any script error", async ({
  box,
}) => {
  const game = await startWorkshop(box);
  const force = async (...args: string[]) => (await command(box, "force", ...args)).rows[0];
  expect(await force("Guard", "chase", "--data", '"north"')).toMatchObject({
    taken: true,
    states: ["Chase"],
  });
  expect(await game.order("orders")).toBe("north");
  expect(await force("Guard", "Chase")).toMatchObject({ taken: false, reason: "already there" });
  expect(await force("Guard", "Broken")).toMatchObject({
    states: ["Broken"],
    message: expect.stringMatching(/^Script error: .*post\.gd:\d+/),
  });
  expect(await force("Guard", "Late", "--by", "tester")).toMatchObject({ taken: true, states: ["Late"] });
  expect(await box.json("history", "Guard", "--kind", "transition")).toMatchObject([
    { to: "Chase", cause: "command", value: "north" },
    { to: "Broken" },
    { to: "Late", cause: "command", by: "tester" },
  ]);
  expect(await force("lamp", "DIM")).toMatchObject({ reason: "unsupported", states: ["OFF"] });
});

test("the game's own events reach their handlers, with a payload that fits", async ({ box }) => {
  const game = await startWorkshop(box);
  expect((await command(box, "send", "Guard", "alarm")).rows).toMatchObject([
    { taken: true, states: ["Chase"] },
  ]);
  expect(await box.json("history", "Guard", "--kind", "transition")).toMatchObject([
    { event: "Alarm", by: "cli" },
  ]);

  await recorded(box, "Main", "--kind", "began");
  const pay = (...data: string[]) => box.cli("send", "Main", "Pay", ...data, "--timeout", "60");
  expect(await pay("--data", "5")).toMatchObject({ code: 0 });
  expect(await pay("--data", "0")).toMatchObject({ code: 1 });
  expectError(await pay("--data", '"five"'), /must be an integer/);
  expectError(await pay(), /needs a payload for "amount"/);
  expect(await game.order("coins")).toBe("5");
  expect(game.process.stderr).toBe("");
});

test("exported variables and the states' timers are set through the game's setters", async ({ box }) => {
  await startWorkshop(box);
  const typed = { speed: "80", "chase.patience": "9", "Idle.Rest.wait_time": "0.5" };
  for (const [name, value] of Object.entries(typed)) {
    expect(await command(box, "set", "Guard", name, value), name).toMatchObject({ code: 0 });
  }
  expectError(await box.cli("set", "Guard", "Idle.Rest.wait_time", "0", "--timeout", "60"), /at least/);
  expect((await command(box, "set", "Guard", "sly", "1")).rows).toMatchObject([{ reason: "not allowed" }]);
  expect(await box.json("machines", "Guard", "--values")).toMatchObject([
    { values: { speed: 50, "Chase.patience": 9, "Idle.patience": 3, "Idle.Rest.wait_time": 0.5, sly: 7 } },
  ]);
});

test("a pause holds frames, physics and timers, and a step is one short frame", async ({ box }) => {
  const game = await startWorkshop(box);
  expect((await command(box, "step")).rows).toMatchObject([{ reason: "not paused" }]);
  expect(await command(box, "pause", "Guard")).toMatchObject({ code: 0 });
  const held = await clock(box);
  expect((await command(box, "force", "Guard", "Chase")).rows).toMatchObject([{ states: ["Chase"] }]);
  expect(await box.json("machines", "lamp")).toMatchObject([{ paused: true }]);
  expect(await clock(box)).toEqual(held);

  expect(await command(box, "step")).toMatchObject({ code: 0 });
  const stepped = await clock(box);
  expect(stepped.frames).toBe(held.frames + 1);
  expect(stepped.ticks).toBeLessThanOrEqual(held.ticks + 1);
  expect(stepped.last_delta).toBeLessThan(3 / 60);

  expect(await command(box, "resume")).toMatchObject({ code: 0 });
  await game.order("frames 3");
  expect((await clock(box)).alarms).toBeGreaterThan(stepped.alarms);
});

test("a breakpoint holds the game inside the change, which ends before a force runs", async ({ box }) => {
  const game = await startWorkshop(box);
  await box.json("break", "add", "la?p*", "--enters", "DIM");
  await clock(box);
  const flickered = game.order("flicker");
  await recorded(box, "lamp", "--kind", "break");
  expect(await box.json("machines", "lamp")).toMatchObject([{ states: ["DIM"], paused: true }]);
  expect(await command(box, "force", "Guard", "Chase")).toMatchObject({ code: 0 });
  await flickered;
  expect(await box.json("history", "--kind", "transition")).toMatchObject([
    { to: "DIM" },
    { to: "OFF" },
    { to: "Chase" },
  ]);
  expect(await clock(box)).toEqual(await clock(box));
});

test("the machine that a client looks at is marked, until it looks at another or none", async ({ box }) => {
  const game = await startWorkshop(box, { settings: { "statescope/screen/labels": true } });
  for (const name of ["Guard", "lamp"]) {
    await until(`the mark on ${name}`, async () => {
      const [{ id }] = await box.json("machines", name, "--values");
      return Number(await game.order("marked")) === id;
    });
  }
  await expect.poll(() => game.order("marked")).toBe("0");
  await game.quit();
  expect(game.process.stderr).toBe("");
});

test("events may be offered before a machine has a state, and long after it has begun", async ({ box }) => {
  const game = await Lab.attach(box, runScene(box, "res://games/late_events.gd"), 1);
  expect(await box.json("machines")).toMatchObject([{ states: ["Ready"] }]);
  expect(await command(box, "send", "Main", "Wake")).toMatchObject({ code: 0 });
  await expect.poll(() => box.json("machines")).toMatchObject([{ name: "Main", states: ["Idle"] }]);
  const [{ id }] = await box.json("machines");

  await game.order("offer");
  expect((await command(box, "send", "Main", "Ring")).rows).toMatchObject([{ taken: true, machine_id: id }]);
  expectError(await box.cli("send", "Main", "Ring", "--data", "3", "--timeout", "60"), /takes no payload/);
  expect(game.process.stderr).toContain("an object such as self");
  expect(game.process.stderr).not.toContain("ERROR");
  expect((await box.json("machines")).map((row) => row.name).sort()).toEqual(["Main", "Main.mood"]);
});

test("a deferred force in a held game says that it waits, and comes when the game goes on", async ({
  box,
}) => {
  await startWorkshop(box);
  await command(box, "pause");
  expect((await command(box, "force", "Guard", "Late")).rows).toMatchObject([
    { reason: "paused", states: ["Idle"] },
  ]);
  await command(box, "resume");
  await recorded(box, "Guard", "--kind", "transition", "--to", "Late");
});
