// What the page's main thread does in each frame while someone scrolls and zooms.
import type { Browser } from "@playwright/test";
import type { Json } from "../../e2e/harness";
import type { Dashboard } from "../dashboard";
import { percentile } from "./figures";

/** Turns the wheel over the machine list, the timeline and the graph in turn. */
export async function scrollAndZoom(app: Dashboard, seconds: number) {
  const end = Date.now() + seconds * 1000;
  const turns = [
    [app.panel("Machines"), 240, 240],
    [app.cursor, -100, 100],
    [app.panel("Graph"), -20, 20],
  ] as const;
  const boxes = await Promise.all(turns.map(([target]) => target.boundingBox()));
  while (Date.now() < end) {
    for (const [index, [, there, back]] of turns.entries()) {
      const { x = 0, y = 0, width = 0, height = 0 } = boxes[index] ?? {};
      await app.page.mouse.move(x + width / 2, y + height / 2);
      for (let turn = 0; turn < 60; turn++) await app.page.mouse.wheel(0, turn < 30 ? there : back);
    }
  }
}

/** The main thread's CPU time from each animation frame to the next, read from Chromium's trace. */
export async function workPerFrame(browser: Browser, app: Dashboard, seconds: number) {
  await browser.startTracing(app.page, { categories: ["devtools.timeline"] });
  await app.page.evaluate(`(function mark() {
    console.timeStamp("frame");
    window.marking = requestAnimationFrame(mark);
  })()`);
  await scrollAndZoom(app, seconds);
  await app.page.evaluate("cancelAnimationFrame(window.marking)");
  const events: Json[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
  const marks = events
    .filter(({ args }) => args?.data?.message === "frame")
    .sort((one, other) => one.ts - other.ts);
  const between = (clock: string) =>
    marks.slice(1).map((mark, index) => (mark[clock] - marks[index][clock]) / 1000);
  const work = between("tts");
  return {
    frames: work.length,
    work_p50_ms: percentile(work, 0.5),
    work_p95_ms: percentile(work, 0.95),
    interval_p95_ms: percentile(between("ts"), 0.95),
  };
}
