// Breakpoints stop a game exactly where they match, whichever client reports it. A game reads its
// messages in order, so it has a breakpoint by the time that it runs a later command.
import { describe, expect } from "vitest";
import { command } from "../e2e/with-sandbox";
import { clients } from "./clients";

describe.for(clients)("$name", ({ test, start }) => {
  test("it stops in a state that lasts no time, and resume goes on from there", async ({ box }) => {
    await start(box);
    await box.json("break", "add", "hero", "--enters", "Dash");
    expect((await command(box, "send", "hero", "Rush")).rows).toMatchObject([
      { taken: true, states: ["Dash"] },
    ]);
    expect(await box.json("machines", "hero")).toMatchObject([{ states: ["Dash"], paused: true }]);
    expect(await box.json("history", "--kind", "break")).toMatchObject([
      { machine: "hero", text: expect.stringContaining("Dash") },
    ]);
    expect(await command(box, "resume", "hero")).toMatchObject({ code: 0, rows: [{ states: ["Walk"] }] });
  });

  test.for([
    ["--exits Walk", 3],
    ["--from Idle --to Walk", 1],
    ["--event Hit", 0],
    ["--kind refusal", 2],
    ["--enters Walk --hit-count 2", 5],
    ["--enters Idle --if health<95", 3],
    ["--enters Walk --if health<=80", 5],
  ] as const)("%s stops at event %i", async ([filters, stopsAt], { box }) => {
    await start(box);
    await box.json("break", "add", "hero", ...filters.split(" "));
    for (const [index, event] of ["Hit", "Go", "Go", "Stop", "Hit", "Go"].slice(0, stopsAt + 1).entries()) {
      await command(box, "send", "hero", event, "--data", "10");
      expect(await box.json("machines", "hero"), event).toMatchObject([{ paused: index === stopsAt }]);
    }
  });

  test("a trap with no debugger attached does not kill the game", async ({ box }) => {
    const lab = await start(box);
    await box.json("break", "add", "hero", "--enters", "Walk", "--action", "trap");
    await command(box, "send", "hero", "Go");
    expect(await box.json("history", "--kind", "break")).toHaveLength(1);
    expect(await lab.order("state")).toBe("Walk");
  });

  test("one set before the game starts catches the first entry, in the next run too", async ({ box }) => {
    await box.json("break", "add", "hero", "--enters", "Idle", "--game", "lab");
    for (let run = 0; run < 2; run++) {
      const lab = await start(box, "--wait-for-breakpoints");
      await expect.poll(() => box.json("machines", "hero")).toMatchObject([{ paused: true }]);
      const history = await box.json("history", "hero");
      expect(history.slice(0, 2)).toMatchObject([{ kind: "began" }, { kind: "break" }]);
      await command(box, "resume");
      await lab.quit();
      await box.server.stop();
      await box.serve();
    }
  });

  test("it never leaves the game frozen after its server has gone", async ({ box }) => {
    const lab = await start(box);
    await box.json("break", "add", "hero", "--enters", "Dash", "--action", "pause-all");
    expect((await command(box, "send", "hero", "Rush")).rows).toMatchObject([{ states: ["Dash"] }]);
    await box.server.stop("SIGKILL");
    await expect.poll(() => lab.order("state")).toBe("Walk");
  });
});
