// Measures the dashboard in Chromium. Run it on a quiet machine: npm run bench:dashboard -- --help
import { parseArgs } from "node:util";
import { type Browser, chromium } from "@playwright/test";
import { Sandbox, until } from "../../e2e/harness";
import { LAPTOP, launchOptions } from "../chromium";
import { Dashboard } from "../dashboard";
import { FRAME_MS, round } from "./figures";
import { workPerFrame } from "./frames";
import { heapOverTime } from "./heap";
import { transitionToPixel } from "./pixel";

const HELP = `Usage: npm run bench:dashboard -- [PART...] [OPTIONS]

Parts; the default is all of them:
  live              work in each frame while scrolling and zooming, with crowd live at 60 Hz
  past              the same, in a large recording
  pixel             the time from a transition of the live crowd to its pixel
  heap              the page's memory over time, with the live crowd

Options:
  --seconds N       that live and past last (20), and pixel (100)
  --minutes N       that heap lasts (10)
  --transitions N   in the large recording (100000000)
  --json            prints one object`;

const RATE = 30_000;
/** How long the live crowd outlasts a part, in seconds. */
const SPARE = 120;
const WATCHED = "enemy/1";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: "string" },
    minutes: { type: "string", default: "10" },
    transitions: { type: "string", default: "100000000" },
    json: { type: "boolean" },
    help: { type: "boolean" },
  },
});

async function open(box: Sandbox, app: Dashboard, fragment = "") {
  const [{ id }] = await box.json("ls");
  await app.page.goto(`${box.url}/#recording=${id}&${fragment}`);
  await app.button(/^State Idle/).waitFor();
}

async function openLive(box: Sandbox, app: Dashboard, seconds: number, fragment?: string) {
  box.start("crowd", ["--rate", `${RATE}`, "--transitions", `${Math.ceil((seconds + SPARE) * RATE)}`]);
  await until("the crowd", async () => (await box.json("ls"))[0]?.transitions > 0);
  await open(box, app, fragment);
}

const PARTS: Record<string, (box: Sandbox, app: Dashboard, browser: Browser) => Promise<object>> = {
  async live(box, app, browser) {
    const seconds = Number(options.seconds ?? 20);
    await openLive(box, app, seconds);
    return workPerFrame(browser, app, seconds);
  },
  async past(box, app, browser) {
    const { code, stderr } = await box.start("crowd", ["--transitions", options.transitions]).result;
    if (code !== 0) throw new Error(`crowd failed: ${stderr}`);
    await open(box, app);
    await app.panel("Timeline").getByText(WATCHED, { exact: true }).waitFor({ timeout: 0 });
    return workPerFrame(browser, app, Number(options.seconds ?? 20));
  },
  async pixel(box, app) {
    const seconds = Number(options.seconds ?? 100);
    await openLive(box, app, seconds, `machine=${WATCHED}`);
    return transitionToPixel(box, app, WATCHED, seconds);
  },
  async heap(box, app) {
    const minutes = Number(options.minutes);
    await openLive(box, app, minutes * 60, `machine=${WATCHED}`);
    return heapOverTime(app, minutes);
  },
};

/** Each part has a server and a browser of its own. */
async function measure(part: (typeof PARTS)[string]) {
  const box = await Sandbox.start();
  const browser = await chromium.launch(launchOptions);
  try {
    return await part(box, new Dashboard(await browser.newPage({ viewport: LAPTOP })), browser);
  } finally {
    await browser.close();
    await box.close();
  }
}

if (options.help || positionals.some((name) => !Object.hasOwn(PARTS, name))) {
  console.log(HELP);
  process.exitCode = options.help ? 0 : 2;
} else {
  const figures: Record<string, object> = {};
  for (const [name, part] of Object.entries(PARTS)) {
    if (positionals.length === 0 || positionals.includes(name)) figures[name] = await measure(part);
  }
  if (options.json) console.log(JSON.stringify(figures));
  else {
    console.log(figures);
    console.log(`Targets: work_p95_ms under ${round(FRAME_MS)}, p99_frames at most 4, and a flat heap.`);
  }
}
