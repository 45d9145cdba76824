import { expect } from "vitest";
import { test } from "./with-godot";
import { ask, liveNames, startZoo, statesByMachine } from "./zoo";

const count = Object.keys(statesByMachine).length;

test("forces every shape through the game's own code", async ({ box }) => {
  const zoo = await startZoo(box);
  await expect.poll(() => liveNames(box)).toHaveLength(count);
  // These are assigned directly, so no code of the game notes it.
  const assigned = {
    Anonymous: "BLOOM",
    Drone: "recharge",
    "Paired.combo_state": "QUEUED",
    "Worded.ai_state": "hide",
  };
  const called = {
    ByName: "Stand",
    Crate: "Broken",
    "Dancer.AnimationTree": "Dance/Spin",
    Door: "JAMMED",
    Duelist: "Riposte",
    Factory: "Rally",
    Guard: "Attack",
    Hero: "Air/Fall",
    Knight: "Awake/Arms/Armed",
    "Merchant.brain": "Sell",
    Paired: "SWINGING",
    Pascal: "Fire",
    "Screened.current_screen": "Credits",
    Slime: "Split",
    Staged: "Split",
    Tabled: "frozen",
    "Told.phase": "DISCARD",
    WithSetter: "ANGRY",
    Wolf: "Hunt/Bite",
  };
  for (const [machine, state] of Object.entries({ ...assigned, ...called })) {
    const outcome = await box.json("force", machine, state);
    expect.soft(outcome, machine).toMatchObject([{ taken: true, states: expect.arrayContaining([state]) }]);
  }
  const journal = await ask(zoo, "journal");
  for (const [machine, state] of Object.entries(called)) {
    expect.soft(journal[machine.split(".")[0] ?? ""].at(-1), machine).toBe(state);
  }
  expect(await ask(zoo, "traces")).toMatchObject({ running: 1, guard: 0 });
  expect(zoo.process.stderr).toBe("");
});

test("validates before it calls the game", async ({ box }) => {
  const zoo = await startZoo(box);
  await expect.poll(() => liveNames(box)).toHaveLength(count);
  const refusal = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.cli(...args);
    expect(code, args.join(" ")).not.toBe(0);
    return stdout + stderr;
  };
  // A data node, a folder, and an id that would crash the game.
  for (const state of ["Tuning", "Combat"]) expect(await refusal("force", "Guard", state)).toContain(state);
  expect(await refusal("force", "Hero", "Move/Crawl")).toContain("Crawl");
  const force = async (machine: string, state: string, data: string) =>
    (await box.api("force", { machine, state, data })).body.results[0];
  expect((await force("Guard", "Chase", "3")).message).toContain("Dictionary");
  expect((await force("Hero", "Walk", "3")).message).toContain("takes no payload");
  expect(await refusal("send", "Dancer.AnimationTree", "travel", "--data", '"Nowhere"')).toContain(
    "top-level state",
  );
  await zoo.order("freeze");
  expect(await refusal("send", "Knight", "wake")).toContain("frozen");
  expect(zoo.process.stderr).toBe("");

  expect(await force("Guard", "Chase", '{"target": "thief"}')).toMatchObject({ taken: true });
  expect(await ask(zoo, "traces")).toMatchObject({ target: "thief" });
});

test("sends events to the shapes that have them", async ({ box }) => {
  const zoo = await startZoo(box);
  await expect.poll(() => liveNames(box)).toHaveLength(count);
  const send = async (...args: string[]) => (await box.json("send", ...args))[0];

  expect(await send("Crate", "Kick", "--data", "7")).toMatchObject({ taken: true, states: ["Broken"] });
  expect(await send("Crate", "Tickle")).toMatchObject({ taken: false, states: ["Broken"] });
  expect(await send("Wolf", "scent")).toMatchObject({ taken: true, states: ["Hunt/Track"] });
  expect(await send("Wolf", "close")).toMatchObject({ taken: true, states: ["Hunt/Bite"] });
  const dancer = "Dancer.AnimationTree";
  expect(await send(dancer, "travel", "--data", '"Dance"')).toMatchObject({
    taken: true,
    states: ["Dance/Sway"],
  });
  expect(await send(dancer, "spin")).toMatchObject({ taken: true, states: ["Dance/Spin"] });

  expect(await send("Knight", "draw")).toMatchObject({ taken: false, reason: "no transition" });
  expect((await send("Knight", "wake")).states.sort()).toEqual(["Awake/Arms/Empty", "Awake/Legs/Standing"]);
  expect(await box.json("set", "Knight", "stamina", "0")).toMatchObject([{ taken: true }]);
  expect(await send("Knight", "walk")).toMatchObject({ taken: false, reason: "guards refused" });
  expect(await ask(zoo, "traces")).toMatchObject({ guard: 1 });
  expect(await box.json("set", "Wolf", "hunger", "9")).toMatchObject([{ taken: true }]);
  expect(zoo.process.stderr).toBe("");
});
