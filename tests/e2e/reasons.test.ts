// Why a machine changed or did not, and its values then.
import { describe, expect } from "vitest";
import { Lab } from "./lab";
import { command, recorded, test } from "./with-sandbox";

describe("reasons", () => {
  test("three guards that refuse each ran once and are listed, unlike no transition", async ({ box }) => {
    const lab = await Lab.start(box);
    const refused = (reason: string) => ({ code: 1, rows: [{ taken: false, reason, states: ["Idle"] }] });
    expect(await command(box, "send", "hero", "Strike")).toMatchObject(refused("guards refused"));
    expect(await command(box, "send", "hero", "Stop")).toMatchObject(refused("no transition"));
    expect(await lab.order("guard-runs")).toBe("3");

    const guards = ["in_range", "has_ammo", "has_mana"].map((name) => ({ name, passed: false }));
    const [strike, stop] = await box.json("history", "hero", "--kind", "refusal");
    expect(strike).toMatchObject({ event: "Strike", by: "cli", guards });
    expect(stop.guards).toBeUndefined();
    const { stdout } = await box.cli("why", "hero");
    expect(stdout).toMatch(/Strike.*guards refused.*in_range.*has_ammo.*has_mana.*\n.*Stop.*no transition/);
  });

  test("an unknown event is refused with the nearest", async ({ box }) => {
    await Lab.start(box);
    expect(await command(box, "send", "hero", "Strik")).toMatchObject({
      code: 1,
      rows: [{ taken: false, reason: "unknown event", message: expect.stringContaining('"Strike"') }],
    });
  });

  test("an event refused in every frame is one counted row, and a rare one is found", async ({ box }) => {
    const lab = await Lab.start(box);
    await lab.order("pester 200");
    await lab.quit();
    expect(await box.json("history", "hero", "--kind", "refusal")).toMatchObject([
      { event: "Stop", reason: "no transition", count: 200 },
      { event: "Strike", count: 1 },
    ]);
    expect(await box.json("history", "--event", "Strike")).toHaveLength(1);
    expect(lab.process.stderr).toBe("");
  });

  test("A to B to C within one frame is two ordered steps", async ({ box }) => {
    await Lab.start(box);
    expect(await command(box, "send", "hero", "Rush", "--until", "Dash")).toMatchObject({
      code: 0,
      rows: [{ taken: true, reached: true, states: ["Walk"] }],
    });
    const [first, second] = await box.json("history", "hero", "--kind", "transition");
    expect(first).toMatchObject({ from: "Idle", to: "Dash", cause: "event", by: "cli" });
    expect(second).toMatchObject({ from: "Dash", to: "Walk", cause: "always", by: "cli", time: first.time });
    const { body } = await box.api("machines", { at: { position: first.position }, machines: ["hero"] });
    expect(body.machines[0].states).toMatchObject([{ path: "Dash" }]);
  });

  test("a request in code has its file and line, and an event its sender's record", async ({ box }) => {
    const lab = await Lab.start(box);
    await lab.order("walk");
    const [walk] = await recorded(box, "hero", "--to", "Walk");
    expect(walk).toMatchObject({ cause: "code", file: expect.stringMatching(/world\.hpp$/), by: "" });
    expect(walk.line).toBeGreaterThan(0);
    await recorded(box, "sentry/1", "--to", "Alert");
    const [why] = await box.json("why", "sentry/1");
    expect(why.entries).toMatchObject([{ record: { event: "Alarm" }, causes: [walk] }]);
  });

  test("a state added mid-run appears live, and is absent before", async ({ box }) => {
    const lab = await Lab.start(box);
    const drawn = async (...args: string[]) => (await box.cli("export", "--format", "dot", ...args)).stdout;
    await expect.poll(async () => (await box.json("ls"))[0].time).toBeGreaterThan(0);
    await lab.order("grow");
    await expect.poll(drawn).toContain("Fly");
    expect(await drawn("--end", "0")).toMatch(/^(?!.*Fly).*Walk/s);
    expect(await command(box, "force", "hero", "fly")).toMatchObject({
      code: 0,
      rows: [{ states: ["Fly"] }],
    });
  });
});
