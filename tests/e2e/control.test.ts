// Commands reach their target, at most once, and are answered.
import { expect } from "vitest";
import { Lab } from "./lab";
import { command, expectError, test } from "./with-sandbox";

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
