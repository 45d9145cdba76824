// Whether the page's memory grows while it stays open.
import { setTimeout as sleep } from "node:timers/promises";
import type { Dashboard } from "../dashboard";
import { round } from "./figures";
import { scrollAndZoom } from "./frames";

const SAMPLES = 10;

/** Uses the page and then leaves it alone, ten times. After each it collects garbage, and measures. */
export async function heapOverTime(app: Dashboard, minutes: number) {
  const session = await app.page.context().newCDPSession(app.page);
  const figures = { heap_mib: [] as number[], dom_nodes: [] as number[] };
  const start = Date.now();
  for (let sample = 1; sample <= SAMPLES; sample++) {
    await scrollAndZoom(app, 1);
    await sleep(Math.max(0, start + (sample * minutes * 60_000) / SAMPLES - Date.now()));
    await session.send("HeapProfiler.collectGarbage");
    figures.heap_mib.push(round((await session.send("Runtime.getHeapUsage")).usedSize / 2 ** 20));
    figures.dom_nodes.push((await session.send("Memory.getDOMCounters")).nodes);
  }
  return figures;
}
