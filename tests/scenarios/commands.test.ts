// Commands reach their target at most once and are answered, whichever client reports the game.
import { describe, expect } from "vitest";
import { until } from "../e2e/harness";
import { command } from "../e2e/with-sandbox";
import { clients } from "./clients";
import { Relay } from "./relay";

describe.for(clients)("$name", ({ test, start }) => {
  test("each machine of a glob or a chart answers for itself", async ({ box }) => {
    await start(box);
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

  test("without allow_control, every command is refused with the line that allows it", async ({ box }) => {
    await start(box, "--no-control");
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
        rows: [{ taken: false, reason: "not allowed", message: expect.stringContaining("allow_control") }],
      });
    }
  });

  test("after 100 loads of a scene the name means the live machine, and an ended one says so", async ({
    box,
  }) => {
    const lab = await start(box);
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
    const lab = await start(box);
    await lab.order("hold");
    const [result] = await box.json("send", "hero", "Go", "--timeout", "300ms");
    expect(result).toMatchObject({ taken: false, reason: expect.stringMatching(/expired|no answer/) });
    await lab.order("state");
    expect((await command(box, "send", "hero", "Stop")).rows).toMatchObject([{ reason: "no transition" }]);
  });

  test("when the whole game is halted the outcome is unknown, and the command never runs later", async ({
    box,
  }) => {
    const lab = await start(box);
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

  test("a command whose outcome is lost with the connection is answered, and runs once", async ({ box }) => {
    const relay = await Relay.start(box);
    const lab = await start(box, `--url=${relay.url}`);
    relay.mute();
    const answer = command(box, "send", "hero", "Strike");
    await until("the guards to run", async () => (await lab.order("guard-runs")) === "3");
    relay.cut();
    expect((await answer).rows).toMatchObject([{ taken: false, reason: "guards refused" }]);
    expect(await lab.order("guard-runs")).toBe("3");
    expect(await box.json("history", "hero", "--kind", "refusal")).toHaveLength(1);
    await relay.close();
  });
});
