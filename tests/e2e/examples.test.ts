// Each example shows up, changes state by itself, and obeys.
import { describe, expect } from "vitest";
import { type Json, type Sandbox, until } from "./harness";
import { command, recorded, test } from "./with-sandbox";

test.for(["traffic_light", "worker", "player", "grid_object", "enemy", "arena"])(
  "%s",
  async (name, { box }) => {
    const game = box.start(name);
    const [{ machine_id, chart, from, to }] = await recorded(
      box,
      "*",
      "--kind",
      "transition",
      "--first",
      "1",
    );
    const machine = `#${machine_id}`;
    expect((await box.api("charts")).body.charts).toContainEqual(expect.objectContaining({ name: chart }));
    // The machine goes on by itself, so it may be in either state when the command arrives.
    await until("a forced change", async () => {
      for (const state of [from, to].filter(Boolean)) {
        if ((await command(box, "force", machine, state, "--by", "tester")).code === 0) return true;
      }
      return false;
    });
    expect(await box.json("history", machine, "--kind", "transition")).toContainEqual(
      expect.objectContaining({ by: "tester" }),
    );
    expect(game.done).toBe(false);
  },
);

describe("the traffic light", () => {
  const frames = (count: number) => count / 60;

  /** Starts it with a breakpoint that holds it as it turns this colour, so that no test races its timers. */
  async function heldAt(box: Sandbox, colour: string): Promise<void> {
    box.start("traffic_light");
    await recorded(box, "north");
    await box.json("break", "add", "north", "--enters", colour);
    await recorded(box, "north", "--kind", "paused");
    await box.json("break", "remove", "all");
  }

  async function timerOf(box: Sandbox, colour: string): Promise<string> {
    const [chart] = (await box.api("charts")).body.charts;
    const { id } = chart.states.find((state: Json) => state.name === colour);
    return chart.edges.find((edge: Json) => edge.from === id && edge.timer).timer;
  }

  test("cycles on its timers", async ({ box }) => {
    box.start("traffic_light");
    await recorded(box, "north", "--from", "Red", "--to", "Green");
    const rows = await box.json("history", "north", "--first", "4");
    expect(rows).toMatchObject(
      ["Green", "Orange", "Red", "Green"].map((to) => ({ chart: "TrafficLight", to })),
    );
    expect(rows.slice(1).map((row) => row.cause)).toEqual(["timer", "timer", "timer"]);
  });

  test("its history has the pauses of the whole game", async ({ box }) => {
    await heldAt(box, "Green");
    await command(box, "pause");
    await command(box, "resume");
    await recorded(box, "north", "--kind", "resumed");
    for (const machine of ["north", "n*"]) {
      const rows = await box.json("history", machine);
      expect(rows.filter((row) => row.machine === "")).toMatchObject([
        { kind: "paused" },
        { kind: "resumed" },
      ]);
    }
  });

  test("the red button takes it to Red, is then already there, and the cycle goes on", async ({ box }) => {
    await heldAt(box, "Green");
    for (const colour of ["Green", "Red"])
      await command(box, "set", "north", await timerOf(box, colour), "1h");
    expect(await box.json("machines", "--values")).toMatchObject([
      { values: { "Green.after": 3600, "Orange.after": 1, "Red.after": 3600 } },
    ]);
    await command(box, "resume", "north");
    await command(box, "force", "north", "Orange");
    await command(box, "force", "north", "Green");

    const pressed = await box.shell(
      `curl -s ${box.url}/api/v1/send -d '{"machine": "north", "event": "RedButton", "timeout": 60}'`,
    ).result;
    expect(JSON.parse(pressed.stdout).results).toMatchObject([{ taken: true, states: ["Red"] }]);
    expect(await command(box, "send", "north", "RedButton")).toMatchObject({
      code: 1,
      rows: [{ machine: "north", taken: false, reason: "already there", states: ["Red"] }],
    });
    expect(await box.json("history", "north", "--event", "RedButton")).toMatchObject([
      { kind: "transition", from: "Green", to: "Red", by: "api" },
      { kind: "refusal", reason: "already there", by: "cli" },
    ]);

    await command(box, "set", "north", await timerOf(box, "Red"), "100ms");
    await command(box, "force", "north", "Orange");
    expect(await box.cli("wait", "north", "Green", "--timeout", "1:00")).toMatchObject({ code: 0 });
  });

  test("paused, it stays put, and resumes with its timer's remainder", async ({ box }) => {
    await heldAt(box, "Green");
    await command(box, "resume", "north");
    await command(box, "pause", "north");
    const [paused] = await box.json("history", "north", "--kind", "paused", "--last", "1");
    await until("longer than any timer", async () => (await box.json("ls"))[0].time > paused.time + 2.5);
    expect(await box.json("history", "north", "--last", "1")).toEqual([paused]);
    await command(box, "resume", "north");
    const [resumed] = await box.json("history", "north", "--kind", "resumed", "--last", "1");
    const [left] = await recorded(box, "north", "--kind", "transition", "--start", String(resumed.time));

    // In game time, the stay lasted its timer's length and its pauses, give or take a frame at each.
    const rows = await box.json("history", "north", "--end", String(left.time));
    const stay = rows.slice(rows.findLastIndex((row) => row.to === left.from));
    const sum = (kind: string) => stay.reduce((total, row) => total + (row.kind === kind ? row.time : 0), 0);
    const ran = left.time - stay[0].time - (sum("resumed") - sum("paused"));
    expect(Math.abs(ran - (left.from === "Orange" ? 1 : 2))).toBeLessThan(frames(4));
  });
});
