// What the addon records beyond states: values, lines and errors. Observing changes nothing.
import { expect } from "vitest";
import type { Json } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { command, recorded, recordingWhere } from "../e2e/with-sandbox";
import { runScene } from "./godot";
import { lineOf, startWorkshop } from "./lab";
import { test } from "./with-godot";

test("values are read without getters, and awkward ones stay bounded text", async ({ box }) => {
  const game = await startWorkshop(box);
  const nodes = await game.order("nodes");
  await game.order("aim");
  await game.order("chase");
  await expect
    .poll(() => box.json("machines", "Guard", "--values"))
    .toMatchObject([
      {
        states: ["Chase"],
        values: {
          speed: 2.5,
          sly: 7,
          target: "Clock",
          ring: "Array of 1",
          password: "(hidden)",
          motto: 'say "\uFFFD"\n\uFFFD 兵 🚦 <b>',
          "Chase.visits": 1,
          "Late.Rest.wait_time": 2,
        },
      },
    ]);
  await game.order("free-clock");
  await expect
    .poll(() => box.json("machines", "Guard", "--values"))
    .toMatchObject([{ values: { target: "(freed)" } }]);
  expect(await game.order("getter-runs")).toBe("0");
  expect(Number(await game.order("nodes"))).toBe(Number(nodes) - 1);
  await game.quit();
  expect(await game.process.result).toMatchObject({ code: 0, stderr: "" });
});

test("a signalled transition has the line that asked for it, and a polled one has none", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("chase");
  await game.order("tock");
  expect(await recorded(box, "Guard", "--kind", "transition")).toMatchObject([
    {
      cause: "code",
      file: "res://games/workshop/workshop.gd",
      line: lineOf("workshop/workshop.gd", "\t_guard.go("),
    },
  ]);
  expect(await recorded(box, "Clock", "--kind", "transition")).toMatchObject([{ to: "Tock", cause: "" }]);
});

test("one line makes a polled machine exact", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("flicker");
  expect(await recorded(box, "lamp", "--kind", "transition")).toMatchObject([
    { to: "DIM", line: lineOf("workshop/workshop.gd", "Glow.DIM") },
    { to: "OFF" },
  ]);
  const { body } = await box.api("machines");
  const polled = body.machines.flatMap((row: Json) => (row.supports.polled ? [row.name] : []));
  expect(polled).toEqual(["Clock"]);
});

test("a change made on another thread is recorded from the main one", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("chase-on-thread");
  expect(await recorded(box, "Guard", "--kind", "transition")).toMatchObject([{ to: "Chase", cause: "" }]);
  expect(await recorded(box, "lamp", "--kind", "transition")).toMatchObject([{ to: "BRIGHT" }]);
  await expect
    .poll(() => box.json("history", "--kind", "bookmark"))
    .toMatchObject([{ text: "from a thread" }]);
});

test("a machine ends when it is freed, not when it leaves the tree, and is not kept alive", async ({
  box,
}) => {
  const game = await startWorkshop(box);
  await game.order("move-guard");
  await game.order("free-clock");
  expect(await game.order("drop-lamp")).toBe("true");
  for (const name of ["Clock", "lamp"]) await recorded(box, name, "--kind", "ended");
  expect(await box.json("history", "Guard")).toMatchObject([{ kind: "began" }]);
});

test("a script error is on the timeline with its line, and its repeats are counted", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("fail 500");
  const place = {
    file: "res://games/workshop/post.gd",
    line: lineOf("workshop/post.gd", "nobody.queue_free"),
  };
  await expect
    .poll(() => box.json("history", "--kind", "bookmark"))
    .toMatchObject([
      { ...place, text: expect.stringMatching(/^Script error: .*queue_free/) },
      { ...place, text: expect.stringMatching(/499 more times$/) },
    ]);
});

test("a game that is killed at an error, as by the editor's Stop, has recorded up to that error", async ({
  box,
}) => {
  const game = await startWorkshop(box);
  await command(box, "force", "Guard", "Late");
  game.process.write("fail-and-hang\n");
  await expect.poll(() => box.json("history", "--kind", "bookmark")).toHaveLength(1);
  await game.process.stop("SIGKILL");
  expect(await recordingWhere(box, (recording) => !recording.live)).toMatchObject({ dropped: 0 });
  expect(await box.json("machines", "Guard")).toMatchObject([{ states: ["Chase"] }]);
});

test("a wrong call of watch() is a warning that names the cause", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("watch-wrongly");
  await game.quit();
  expect(game.process.stderr).toMatch(/no property "phaze"[\s\S]*"stats" .* is none of/);
  expect(await box.json("history", "Clock")).toMatchObject([{ kind: "began" }]);
});

test.for([
  [true, true],
  [true, false],
  [false, true],
  [false, false],
] as const)(
  "a statechart has the same history with values and lines %s, and a guard %s",
  async ([on, guarded], { box }) => {
    const settings = { "statescope/record/values": on, "statescope/record/source_lines": on };
    const args = guarded ? ["--", "--guarded"] : [];
    const game = await Lab.attach(box, runScene(box, "res://games/gate.gd", { settings, args }), 1);
    await game.order("rounds 2");
    await game.order("key 0");
    await game.order("take");
    await game.order("rounds 1");
    await game.quit();
    const history = await box.json("history", "Gate", "--kind", "transition", "--kind", "refusal");
    const opened = "open Shut>Open/Ajar";
    const middle = ["push Open/Ajar>Open/Wide", "push no transition", "close Open/Wide>Shut"];
    const round = [opened, ...middle, opened, "slam Open/Ajar>Shut"];
    expect(history.map((row) => `${row.event} ${row.reason || `${row.from}>${row.to}`}`)).toEqual([
      ...round,
      ...round,
      ...[opened, "open no transition", ...middle],
      ...(guarded ? ["open guards refused", "slam Shut>Shut"] : round.slice(-2)),
    ]);
    const lines = new Set(history.map((row) => row.line));
    expect(lines).toEqual(
      new Set(on ? [lineOf("gate.gd", '"send_event"'), lineOf("gate.gd", '"take"')] : [undefined]),
    );
    const [gate] = await box.json("machines", "Gate", "--values");
    expect(gate.values?.key).toBe(on ? 0 : undefined);
    expect(game.process.stderr).toBe("");
  },
);

test("a polled machine's last state is recorded, though it is freed in the same frame", async ({ box }) => {
  const game = await startWorkshop(box);
  await game.order("last-word");
  await recorded(box, "Clock", "--kind", "ended");
  expect(await box.json("history", "Clock", "--kind", "transition")).toMatchObject([{ to: "Stopped" }]);
});
