import { expect } from "vitest";
import type { Json } from "../e2e/harness";
import { test } from "./with-godot";
import { ask, liveNames, startZoo, statesByMachine } from "./zoo";

const everyName = Object.keys(statesByMachine).sort();

test("takes every shape and no decoy, and lists the states up front", async ({ box }) => {
  const zoo = await startZoo(box);
  await expect.poll(() => liveNames(box)).toEqual(everyName);
  await zoo.quit();

  expect(await liveNames(box)).toEqual(everyName);
  const { charts } = (await box.api("charts")).body;
  const machines = await box.json("machines");
  for (const { name, chart } of machines) {
    const { states } = charts.find((each: Json) => each.name === chart);
    expect(states.map((state: Json) => state.path).sort(), name).toEqual(statesByMachine[name]?.toSorted());
  }
  const rows = (await box.api("machines")).body.machines;
  const polled = rows.filter((row: Json) => row.supports.polled).map((row: Json) => row.name);
  expect(polled).toEqual(expect.arrayContaining(["Guard", "Door", "Drone", "Slime", "Anonymous"]));
  for (const exact of ["Hero", "Knight", "Wolf", "WithSetter", "Merchant.brain", "Told.phase"]) {
    expect(polled).not.toContain(exact);
  }
});

test("records what each game's own journal has, and disturbs nothing", async ({ box }) => {
  const zoo = await startZoo(box);
  const before = await ask(zoo, "traces");
  await zoo.order("advance 12");
  const journal = await ask(zoo, "journal");
  const after = await ask(zoo, "traces");
  expect(await zoo.order("free")).toBe("0");
  await zoo.quit();

  const records = await box.json("history", "--kind", "began,transition,ended");
  for (const name of everyName) {
    const own = records.filter((record) => record.machine === name);
    const entered = own.filter((record) => record.kind !== "ended" && record.to).map((record) => record.to);
    expect.soft(entered, name).toEqual(journal[name] ?? journal[name.split(".")[0] ?? ""]);
    expect.soft(entered.length, name).toBeGreaterThan(12);
  }
  expect(records.filter((record) => record.kind === "ended")).toHaveLength(everyName.length);
  // The knight is told to walk twice.
  expect(after).toMatchObject({ getter: 0, guard: 2, nodes: before.nodes });
  expect(zoo.process.stderr).toBe("");

  const placeOf = (machine: string, to: string) =>
    records.find((record) => record.machine === machine && record.to === to).file;
  expect(placeOf("Hero", "Air/Fall")).toBe("res://shapes/nested/hero.gd");
  expect(placeOf("Duelist", "Stagger")).toBe("res://shapes/requests/duelist.gd");
  expect(placeOf("Merchant.brain", "Count")).toBe("res://shapes/objects/merchant.gd");
  expect(placeOf("Knight", "Awake/Arms/Armed")).toBe("res://shapes/statechart/knight.gd");
});

test("goes by names and signatures where scripts have no source, as in an export", async ({ box }) => {
  const zoo = await startZoo(box, "--no-source");
  await zoo.order("advance 2");
  // Only the source tells what these are.
  const lost = ["Anonymous", "Door", "Screened.current_screen", "Worded.ai_state"];
  await expect.poll(() => liveNames(box)).toEqual(everyName.filter((name) => !lost.includes(name)));
  for (const [machine, state] of [
    ["Hero", "Air/Jump"],
    ["Pascal", "Load"],
    ["Tabled", "dry"],
  ] as const) {
    expect(await box.json("force", machine, state), machine).toMatchObject([
      { taken: true, states: [state] },
    ]);
  }
  expect(await ask(zoo, "traces")).toMatchObject({ getter: 0 });
  expect(zoo.process.stderr).toBe("");
});

test("follows nodes as they come and go", async ({ box }) => {
  const zoo = await startZoo(box);
  await zoo.order("spawn 2");
  await zoo.order("room");
  await zoo.order("take-out");
  await zoo.order("put-back");
  await zoo.order("replace-brain");
  const lives = async (name: string) =>
    (await box.json("history", "--kind", "began,ended"))
      .filter((row) => row.machine === name)
      .map((row) => row.kind);
  await expect.poll(() => lives("Merchant.brain")).toEqual(["began", "ended", "began"]);
  await zoo.order("change-scene");
  await zoo.order("change-scene");
  await zoo.order("change-scene");
  await zoo.quit();

  expect(await lives("Hero")).toEqual(["began"]);
  const guards = (await box.json("machines")).filter((machine) => machine.chart === "Manager");
  expect(guards.map((machine) => machine.name).sort()).toEqual(["Guard", "Manager/1", "Manager/2"]);
  // The zoo's own door has the name, so each door of a new scene is numbered.
  expect(await lives("Door")).toEqual(["began"]);
  expect(await Promise.all([1, 2, 3].map((number) => lives(`Enumerated/${number}`)))).toEqual([
    ["began", "ended"],
    ["began", "ended"],
    ["began"],
  ]);
  expect(await lives("Room/Drone")).toEqual(["began"]);
  expect(zoo.process.stderr).toBe("");
});

test("takes a doubtful variable once it changes, and a shape of the game's own", async ({ box }) => {
  const zoo = await startZoo(box);
  await zoo.order("retag");
  await zoo.order("gauge");
  await expect.poll(() => liveNames(box)).toEqual([...everyName, "Gauge", "Tag"].sort());
  expect(await box.json("force", "Gauge", "high")).toMatchObject([{ taken: true, states: ["high"] }]);
});

test("says why a node was or wasn't taken", async ({ box }) => {
  const zoo = await startZoo(box);
  const accounts = await ask(zoo, "explain");
  expect(accounts["Guard/StateMachine"]).toMatch(
    /^Taken as "Guard": "_current_state" .*polled.*_hand_over\(\)/,
  );
  expect(accounts["Guard/Beat"]).toContain("no script");
  expect(accounts.Tag).toContain('"state" has not changed');
  expect(accounts.Mirror).toContain("only copies");
  expect(accounts.Compass).toContain("Statescope.watch()");
  expect(accounts["Knight/StateChart/Root"]).toContain("one state of a godot-statecharts chart");
  expect(accounts.all).toMatch(/"Told.phase".*the script tells each change/);
  expect(accounts.all).toContain('/Door: Taken as "Door"');

  expect(await zoo.order("ignore")).toContain("statescope_ignore");
  await zoo.order("share");
  await zoo.quit();
  expect((await liveNames(box)).filter((name) => name === "Door")).toHaveLength(1);
  expect(await box.json("bookmarks")).toMatchObject([{ text: expect.stringContaining("Local to Scene") }]);
});
