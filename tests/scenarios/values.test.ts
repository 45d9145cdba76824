// Values are recorded and set alike, whichever client reports the game.
import { describe, expect } from "vitest";
import { command, expectError, recorded } from "../e2e/with-sandbox";
import { clients } from "./clients";

describe.for(clients)("$name", ({ test, start }) => {
  test("a past transition shows values as they were, with changes marked", async ({ box }) => {
    const lab = await start(box);
    await command(box, "send", "hero", "Hit", "--data", "30");
    await command(box, "send", "hero", "Stop");
    await lab.order("drain");
    await command(box, "send", "hero", "Go");
    await command(box, "send", "hero", "Hit", "--data", "5");
    await command(box, "send", "hero", "Stop");
    const [walk] = await box.json("history", "hero", "--to", "Walk");
    const [{ entries }] = await box.json("why", "hero", "--at", String(walk.time));
    expect(entries[0].values).toMatchObject({ health: 1, title: "Sir", mood: "Calm" });
    expect(entries[0].changed_from.health).toBe(70);
    expect(entries[0].changed_from).not.toHaveProperty("title");
    expect(await box.json("history", "--event", "Hit")).toMatchObject([{ value: 30 }, { value: 5 }]);
  });

  test("NaN and 10 MB of text are bounded and marked values", async ({ box }) => {
    await start(box);
    const [{ values }] = await box.json("machines", "hero", "--values");
    expect(values).toMatchObject({ ratio: "NaN", essay: `${"x".repeat(1024)}…` });
  });

  test("values are recorded between transitions only while someone looks", async ({ box }) => {
    const lab = await start(box);
    await lab.order("drain");
    await lab.order("alert");
    await recorded(box, "sentry/2", "--to", "Alert");
    const changes = await box.json("history", "hero", "--kind", "value");
    expect(changes.filter((row) => row.text === "health")).toMatchObject([{ value: 100 }]);
    await expect
      .poll(() => box.json("machines", "hero", "--values"))
      .toMatchObject([{ values: { health: 1 } }]);
  });

  test("set takes values as people type them, and is recorded with its sender", async ({ box }) => {
    await start(box);
    const typed = { health: "0", title: "007", mood: "angry", armed: "True", position: "1.5,-2" };
    for (const [name, value] of Object.entries(typed)) {
      expect(await command(box, "set", "hero", name, value, "--by", "tester"), name).toMatchObject({
        code: 0,
      });
    }
    const values = { health: 0, title: "007", mood: "Angry", armed: true, position: [1.5, -2] };
    expect(await box.json("machines", "hero", "--values")).toMatchObject([{ values }]);
    expect((await box.json("history", "hero")).filter((row) => row.kind === "value")).toMatchObject(
      Object.entries(values).map(([text, value]) => ({ kind: "value", text, value, by: "tester" })),
    );
  });

  test("set checks the name, the type and the range", async ({ box }) => {
    await start(box);
    const set = (name: string, value: string) => box.cli("set", "hero", name, value, "--timeout", "60");
    expectError(await set("health", "-5"), /between 0 and 100/);
    expectError(await set("health", "1.5"), /integer/);
    expectError(await set("health", "lots"), /integer/);
    expectError(await set("mood", "Glad"), /Calm, Angry/);
    expectError(await set("helth", "1"), /did you mean "health"/);
    expect(await set("ratio", "1")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("not tunable"),
    });
    expect(await box.json("machines", "hero", "--values")).toMatchObject([{ values: { health: 100 } }]);
  });
});
