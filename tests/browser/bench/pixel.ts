// The time from the start of the game's frame that holds a transition to the graph that shows it.
import { setTimeout as sleep } from "node:timers/promises";
import type { Json, Sandbox } from "../../e2e/harness";
import type { Dashboard } from "../dashboard";
import { FRAME_MS, percentile, round } from "./figures";

/**
 * When the graph lights a state, this puts a new dot on the page. Both are in one frame, and Element
 * Timing says when that frame was presented.
 */
const WATCH_GRAPH = `window.lit = [];
const corner = document.body.appendChild(document.createElement("div"));
corner.style = "position: fixed; top: 0; width: 9px; height: 20px; contain: strict";
new MutationObserver((changes) => {
  const box = changes.map((change) => change.target).find((target) => target.ariaCurrent === "true");
  if (!box) return;
  const dot = Object.assign(document.createElement("div"), { textContent: "." });
  dot.setAttribute("elementtiming", box.ariaLabel.replace("State ", "") + " " + Date.now());
  corner.replaceChildren(dot);
}).observe(document.querySelector(".pane"), { subtree: true, attributeFilter: ["aria-current"] });
new PerformanceObserver((entries) => {
  for (const { identifier, renderTime } of entries.getEntries()) {
    const [state, changed] = identifier.split(" ");
    window.lit.push({ state, changed: Number(changed), shown: performance.timeOrigin + renderTime });
  }
}).observe({ type: "element" })`;

interface Lit {
  state: string;
  /** When the page changed, and when that was on screen, in milliseconds since the epoch. */
  changed: number;
  shown: number;
}

export async function transitionToPixel(box: Sandbox, app: Dashboard, machine: string, seconds: number) {
  await app.page.evaluate(WATCH_GRAPH);
  await sleep(seconds * 1000);
  const lit = await app.page.evaluate<Lit[]>("window.lit");
  const match = { machine, kinds: ["KIND_TRANSITION"] };
  const records: Json[] = (await box.api("records", { match, limit: 100_000 })).body.records;
  const delays = lit.map(({ state, changed, shown }) => {
    const entry = records.findLast(
      ({ from, to, wall }) => to === state && from !== to && wall * 1000 <= changed + 1,
    );
    if (!entry) throw new Error(`the graph lit ${state}, which ${machine} had not entered`);
    return { page: changed - entry.wall * 1000, pixel: shown - entry.wall * 1000 };
  });
  const pixels = delays.map(({ pixel }) => pixel);
  return {
    transitions: delays.length,
    to_page_p99_ms: percentile(
      delays.map(({ page }) => page),
      0.99,
    ),
    p50_ms: percentile(pixels, 0.5),
    p99_ms: percentile(pixels, 0.99),
    p99_frames: round(percentile(pixels, 0.99) / FRAME_MS),
  };
}
