// Commands reach their target, at most once, and are answered.
import { expect } from "vitest";
import { Lab } from "./lab";
import { command, expectError, recorded, recordingWhere, test } from "./with-sandbox";

test("each machine of a glob or a chart answers for itself", async ({ box }) => {
  await Lab.start(box);
  await command(box, "force", "sentry/2", "Alert");
  expect(await command(box, "send", "sentry/*", "Alarm")).toMatchObject({
    code: 1,
    rows: [
      { machine: "sentry/1", taken: true, reason: "", states: ["Alert"] },
      { machine: "sentry/2", taken: false, reason: "no transition", states: ["Alert"] },
      { machine: "sentry/3", taken: true },
    ],
  });
  const calm = { taken: true, states: ["Calm"] };
  expect(await command(box, "force", "--chart", "Sentry", "Calm")).toMatchObject({
    code: 0,
    rows: [calm, calm, calm],
  });
});

test("a misspelt machine or state, and a payload that is not JSON, are errors that name the fix", async ({
  box,
}) => {
  await Lab.start(box);
  expectError(await box.cli("send", "hreo", "Go"), /did you mean "hero"/);
  expectError(await box.cli("force", "hero", "Wlak"), /did you mean "Walk"/);
  expectError(await box.cli("send", "hero", "Go", "--until", "Wlak"), /did you mean "Walk"/);
  expectError(await box.cli("send", "hero", "Hit", "--data", "{oops"), /not JSON/);
  expect(await box.json("history", "hero")).toMatchObject([{ kind: "began" }]);
});

test("wait and --until say no when the state does not come", async ({ box }) => {
  await Lab.start(box);
  expect(await box.cli("wait", "hero", "Attack", "--timeout", "100ms")).toMatchObject({ code: 1 });
  const { code, stdout } = await box.cli(
    "send",
    "hero",
    "Go",
    "--until",
    "Attack",
    "--timeout",
    "1s",
    "--json",
  );
  expect({ code, reached: JSON.parse(stdout).reached }).toEqual({ code: 1, reached: false });
});

test("a paused machine queues its events; step runs one, and resume the rest in order", async ({ box }) => {
  await Lab.start(box);
  expect(await command(box, "step", "hero")).toMatchObject({ code: 1, rows: [{ reason: "not paused" }] });
  expect(await command(box, "pause", "hero")).toMatchObject({ code: 0 });
  for (const event of ["Go", "Stop", "Rush"]) {
    expect((await command(box, "send", "hero", event, "--by", event)).rows).toMatchObject([
      { taken: false, reason: "paused", states: ["Idle"] },
    ]);
  }
  expect(await box.json("machines", "hero")).toMatchObject([{ paused: true }]);
  expect(await command(box, "step", "hero")).toMatchObject({ code: 0, rows: [{ states: ["Walk"] }] });
  expect(await command(box, "resume", "hero")).toMatchObject({ code: 0 });
  expect(await box.json("history", "hero", "--kind", "transition")).toMatchObject([
    { to: "Walk", by: "Go" },
    { to: "Idle", by: "Stop" },
    { to: "Dash", by: "Rush" },
    { to: "Walk" },
  ]);
});

test("pause with no machine holds the whole game", async ({ box }) => {
  const lab = await Lab.start(box);
  expect(await command(box, "pause")).toMatchObject({ code: 0 });
  expect(await lab.order("paused")).toBe("yes");
  expect(await box.json("machines", "hero")).toMatchObject([{ paused: true }]);
  expect((await command(box, "send", "sentry/3", "Alarm")).rows).toMatchObject([{ reason: "paused" }]);
  expect(await command(box, "resume")).toMatchObject({ code: 0 });
  expect(await box.json("machines", "sentry/3")).toMatchObject([{ states: ["Alert"], paused: false }]);
});

test("without allow_control, every command is refused with the line that allows it", async ({ box }) => {
  await Lab.start(box, "--no-control");
  for (const line of [
    "send hero Go",
    "force hero Walk",
    "set hero health 1",
    "pause",
    "resume hero",
    "step hero",
  ]) {
    expect(await command(box, ...line.split(" ")), line).toMatchObject({
      code: 1,
      rows: [
        { taken: false, reason: "not allowed", message: expect.stringContaining(".allow_control = true") },
      ],
    });
  }
});

test("four games with the same names are four recordings, and a command reaches only its target", async ({
  box,
}) => {
  const labs = await Promise.all([1, 2, 3, 4].map(() => Lab.start(box)));
  expect(await box.json("ls")).toHaveLength(4);
  const refusal = await box.cli("send", "hero", "Go");
  expectError(refusal, /4 live games.*-r/);
  for (const lab of labs) expect(refusal.stderr).toContain(lab.id);
  expect(await command(box, "send", "hero", "Go", "-r", labs[1]?.id ?? "")).toMatchObject({ code: 0 });
  expect(await Promise.all(labs.map((lab) => lab.order("state")))).toEqual(["Idle", "Walk", "Idle", "Idle"]);
});

test("after 100 loads of a scene the name means the live machine, and an ended one says so", async ({
  box,
}) => {
  const lab = await Lab.start(box);
  await lab.order("reload 100");
  await expect.poll(() => box.json("history", "gate*", "--kind", "began")).toHaveLength(100);
  const ended = await box.json("history", "gate*", "--kind", "ended");
  expect(ended).toHaveLength(99);
  const [live] = await box.json("machines", "gate");
  expect((await command(box, "send", "gate", "Alarm")).rows).toMatchObject([
    { taken: true, machine_id: live.id },
  ]);
  expect(await command(box, "send", `#${ended[0].machine_id}`, "Alarm")).toMatchObject({
    code: 1,
    rows: [{ reason: "ended" }],
  });
});

test("a command that expires while the game's thread is held never runs later", async ({ box }) => {
  const lab = await Lab.start(box);
  await lab.order("hold");
  const [result] = await box.json("send", "hero", "Go", "--timeout", "300ms");
  expect(result).toMatchObject({ taken: false, reason: expect.stringMatching(/expired|no answer/) });
  await lab.order("state");
  expect((await command(box, "send", "hero", "Stop")).rows).toMatchObject([{ reason: "no transition" }]);
});

test("when the whole game is halted the outcome is unknown, and the command never runs later", async ({
  box,
}) => {
  const lab = await Lab.start(box);
  await lab.order("hold");
  lab.process.signal("SIGSTOP");
  const [result] = await box.json("send", "hero", "Go", "--timeout", "300ms");
  expect(result).toMatchObject({
    taken: false,
    reason: "no answer",
    message: expect.stringMatching(/may have run/),
  });
  lab.process.signal("SIGCONT");
  await lab.order("state");
  expect((await command(box, "send", "hero", "Stop")).rows).toMatchObject([{ reason: "no transition" }]);
});

test("with a stalled server the game never waits, and the gap has the exact count", async ({ box }) => {
  const lab = await Lab.start(box, "--small-buffer");
  const transitions = 3_000_000;
  box.server.signal("SIGSTOP");
  await lab.order(`churn ${transitions}`);
  box.server.signal("SIGCONT");
  await lab.order("walk");
  await recorded(box, "hero", "--to", "Walk", "--kind", "transition");
  await lab.quit();

  const recording = await recordingWhere(box, (newest) => newest.ended);
  expect(recording.dropped).toBeGreaterThan(0);
  // The walk is one transition, and it alerts one sentry.
  expect(recording.transitions + recording.dropped_transitions).toBe(transitions + 2);
  const gaps = (await box.json("history", "hero")).filter((row) => row.kind === "gap");
  expect(gaps.reduce((sum, gap) => sum + gap.count, 0)).toBe(recording.dropped);
  const [gap] = gaps.filter((row) => row.until > row.time + 0.001);
  const inside = await box.json("machines", "hero", "--at", String((gap.time + gap.until) / 2));
  expect(inside).toMatchObject([{ states: [] }]);

  // Each of 2,000 machines made an even number of flips, and the clip keeps the gap.
  const [walk] = await box.json("history", "hero", "--kind", "transition", "--last", "1");
  await box.json("clip", "-o", "gap.statescope");
  for (const source of [lab.id, "gap.statescope"]) {
    const question = ["machines", "extra/*", "--state", "Calm", "--at", String(walk.time), "-r", source];
    expect(await box.json(...question)).toHaveLength(2000);
    expect(await box.json("ls", "-r", source)).toMatchObject([{ dropped: recording.dropped }]);
  }
});
