// A recording stays true across lost connections, and what is lost is counted, whichever client reports it.
import { rmSync } from "node:fs";
import { describe, expect } from "vitest";
import { command, recorded, recordingWhere } from "../e2e/with-sandbox";
import { clients } from "./clients";

describe.for(clients)("$name", ({ test, start, overflow }) => {
  test("what happens while the server is down arrives once it is back, in one recording", async ({ box }) => {
    const lab = await start(box);
    await command(box, "send", "sentry/2", "Alarm");
    for (const order of ["walk", "churn 4000"]) {
      await box.server.stop("SIGKILL");
      await lab.order(order);
      await box.serve();
      await recordingWhere(box, (recording) => recording.live);
    }
    await command(box, "send", "hero", "Stop");
    await lab.quit();
    await recordingWhere(box, (recording) => recording.ended === "clean");
    expect(await box.json("ls")).toMatchObject([{ id: lab.id, transitions: 4004, dropped: 0 }]);
    expect(await box.json("history", "hero", "--kind", "transition")).toMatchObject([
      { from: "Idle", to: "Walk" },
      { from: "Walk", to: "Idle", event: "Stop" },
    ]);
  });

  test("a server that has lost the recording gets the right states and values", async ({ box }) => {
    const lab = await start(box);
    await command(box, "send", "hero", "Hit", "--data", "30");
    await command(box, "send", "sentry/2", "Alarm");
    await box.server.stop();
    rmSync(box.data, { recursive: true });
    await lab.order("walk");
    await box.serve();
    await recorded(box, "sentry/1", "--to", "Alert", "--kind", "transition");
    await lab.quit();
    const recording = await recordingWhere(box, (newest) => newest.ended === "clean");
    expect(recording.transitions + recording.dropped_transitions).toBe(3);
    expect(await box.json("machines", "--values")).toMatchObject([
      { name: "sentry/1", states: ["Alert"] },
      { name: "sentry/2", states: ["Alert"] },
      { name: "sentry/3", states: ["Calm"] },
      { name: "hero", states: ["Walk"], values: { health: 70 } },
    ]);
  });

  test("with a stalled server the game never waits, and the gap has the exact count", async ({ box }) => {
    const lab = await start(box, "--small-buffer");
    const transitions = overflow;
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
});
