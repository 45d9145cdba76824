// Measures the dashboard in Chromium. Run it on a quiet machine: npm run bench:dashboard -- --help
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Browser, chromium, type Page } from "@playwright/test";
import { type Json, Sandbox, until } from "../e2e/harness";
import { LAPTOP, launchOptions } from "./chromium";
import { Dashboard } from "./dashboard";

const FRAME_MS = 1000 / 60;
const HELP = `--seconds N       of scrolling and zooming, for each workload (20)
--minutes N       of watching the live crowd, for the heap and the latency (10)
--transitions N   in the past recording (100000000)
--json            prints one object`;

const { values: options } = parseArgs({
  options: {
    seconds: { type: "string", default: "20" },
    minutes: { type: "string", default: "10" },
    transitions: { type: "string", default: "100000000" },
    json: { type: "boolean" },
    help: { type: "boolean" },
  },
});

const round = (number: number) => Math.round(number * 10) / 10;

function percentile(samples: number[], share: number): number {
  if (samples.length === 0) throw new Error("nothing was measured");
  return round(
    samples.toSorted((one, other) => one - other)[Math.ceil(samples.length * share) - 1] as number,
  );
}

/** Turns the wheel over the machine list, the timeline and the graph in turn. */
async function scrollAndZoom(app: Dashboard) {
  const end = Date.now() + Number(options.seconds) * 1000;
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
async function workPerFrame(browser: Browser, app: Dashboard) {
  await browser.startTracing(app.page, { categories: ["devtools.timeline"] });
  await app.page.evaluate(`(function mark() {
    console.timeStamp("frame");
    window.marking = requestAnimationFrame(mark);
  })()`);
  await scrollAndZoom(app);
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

/** Notes each state that the graph lights, with the time just after the frame that paints it. */
const WATCH_GRAPH = `window.lit = [];
new MutationObserver((changes) => {
  const box = changes.map((change) => change.target).find((target) => target.ariaCurrent === "true");
  if (!box) return;
  const state = box.ariaLabel.replace("State ", "");
  requestAnimationFrame(() => setTimeout(() => window.lit.push({ state, at: Date.now() })));
}).observe(document.querySelector(".pane"), { subtree: true, attributeFilter: ["aria-current"] })`;

async function heapMiB(page: Page): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  return round(usedSize / 2 ** 20);
}

/** Watches one machine of the live crowd, and takes the heap's size eleven times on the way. */
async function watch(box: Sandbox, app: Dashboard) {
  await app.page.goto(`${box.url}/#machine=enemy/1`);
  await app.page.reload();
  await app.state("Idle").waitFor();
  await app.page.evaluate(WATCH_GRAPH);
  const heap = [await heapMiB(app.page)];
  const lit: { state: string; at: number }[] = [];
  for (let tenth = 0; tenth < 10; tenth++) {
    // What a forced collection delayed is not the dashboard's latency.
    await sleep(200);
    await app.page.evaluate("window.lit.length = 0");
    await sleep(Number(options.minutes) * 6000);
    lit.push(...(await app.page.evaluate<typeof lit>("window.lit")));
    heap.push(await heapMiB(app.page));
  }
  const match = { machine: "enemy/1", kinds: ["KIND_TRANSITION"] };
  const records: Json[] = (await box.api("records", { match, limit: 100_000 })).body.records;
  const delays = lit.flatMap(({ state, at }) => {
    const entry = records.findLast(({ from, to, wall }) => to === state && from !== to && wall * 1000 <= at);
    return entry ? [at - entry.wall * 1000] : [];
  });
  const p99 = percentile(delays, 0.99);
  const pixel = {
    transitions: delays.length,
    p50_ms: percentile(delays, 0.5),
    p99_ms: p99,
    p99_frames: round(p99 / FRAME_MS),
  };
  return { transition_to_pixel: pixel, heap_mib: heap };
}

async function measure(browser: Browser, box: Sandbox) {
  const app = new Dashboard(await browser.newPage({ viewport: LAPTOP }));
  const open = async (fragment: string) => {
    await app.page.goto(`${box.url}/${fragment}`);
    await app.button(/^State Idle/).waitFor();
  };

  const seconds = Number(options.seconds) + Number(options.minutes) * 60 + 300;
  const crowd = box.start("crowd", ["--rate", "30000", "--transitions", `${Math.ceil(seconds * 30_000)}`]);
  await until("the crowd", async () => (await box.json("ls"))[0]?.live);
  await open("");
  const live = await workPerFrame(browser, app);
  const watched = await watch(box, app);
  await app.page.goto("about:blank");
  await crowd.stop("SIGKILL");

  const { code, stderr } = await box.start("crowd", ["--transitions", options.transitions]).result;
  if (code !== 0) throw new Error(`crowd failed: ${stderr}`);
  await open(`#recording=${(await box.api("recordings")).body.recordings[0].id}`);
  return { live_crowd: live, past_recording: await workPerFrame(browser, app), ...watched };
}

if (options.help) console.log(HELP);
else {
  const box = await Sandbox.start();
  const browser = await chromium.launch(launchOptions);
  try {
    const figures = await measure(browser, box);
    if (options.json) console.log(JSON.stringify(figures));
    else {
      console.log(figures);
      console.log(`Targets: work_p95_ms under ${round(FRAME_MS)}, p99_frames at most 4, and a flat heap.`);
    }
  } finally {
    await browser.close();
    await box.close();
  }
}
