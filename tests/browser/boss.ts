import type { Sandbox } from "../e2e/harness";
import { Reporter } from "../e2e/reporter";
import { largeChart } from "../web/charts";

/** A live game whose one machine, "boss", has a chart of 200 states and has just begun in `path`. */
export async function startBoss(box: Sandbox, path: string): Promise<Reporter> {
  const { states, edges } = largeChart();
  const events = [...new Set(edges.map(({ event }) => event))];
  const game = await Reporter.join(box, { game: "raid" });
  game.send({
    catalog: {
      charts: [{ id: 1, name: "Boss" }],
      states: states.map(({ id, parent, name }) => ({ chart: 1, id, parent, name })),
      events: events.map((name, index) => ({ chart: 1, id: index + 1, name })),
      edges: edges.map(({ id, from, to, event }) => ({
        chart: 1,
        id,
        from,
        to,
        event: events.indexOf(event) + 1,
      })),
      steps: [{ id: 1, chart: 1, kind: "KIND_BEGAN", to: states.find((state) => state.path === path)?.id }],
    },
  });
  const one = Buffer.from([1]).toString("base64");
  game.send({
    batch: { slots: one, steps: one, counts: [1], times: [0], details: [{ machine: 1, name: "boss" }] },
  });
  await game.receive((message) => message.ack);
  return game;
}
