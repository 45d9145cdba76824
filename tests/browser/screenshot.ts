// Makes the README's picture; or, with `--all DIR`, one of every view in both themes and widths.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type BrowserContextOptions, chromium } from "@playwright/test";
import { repository, Sandbox, until } from "../e2e/harness";
import { LAPTOP, launchOptions, PHONE } from "./chromium";
import { Dashboard } from "./dashboard";
import { tour } from "./tour";

const { all: folder } = parseArgs({ options: { all: { type: "string" } } }).values;
const browser = await chromium.launch(launchOptions);

async function withDashboard(
  options: BrowserContextOptions,
  use: (box: Sandbox, app: Dashboard) => Promise<void>,
) {
  const box = await Sandbox.start();
  const page = await browser.newPage(options);
  try {
    await page.goto(box.url);
    await use(box, new Dashboard(page));
  } finally {
    await page.close();
    await box.close();
  }
}

async function readme(box: Sandbox, app: Dashboard) {
  box.start("arena");
  await app.machine("enemy/5").waitFor();
  box.start("traffic_light");
  await until("a full timeline", async () => (await box.api("recordings")).body.recordings.at(-1).time > 24);
  const { id: recording } = (await box.api("recordings")).body.recordings.at(-1);
  const match = { kinds: ["KIND_REFUSAL"], event: "Attack" };
  const [refusal] = (await box.api("records", { recording, match, backward: true, limit: 1 })).body.records;
  await app.machine(refusal.machine).click();
  await app.panel("Graph").getByRole("heading", { name: refusal.machine, exact: true }).waitFor();
  await app.records("Attack refused").first().click();
  await app.panel("Details").getByRole("heading", { name: "Guards" }).waitFor();
  await app.page.mouse.move(0, 0);
  // Lets the last transition's animation end.
  await app.page.waitForTimeout(1500);
  await app.page.screenshot({ path: join(repository, "docs/dashboard.png") });
}

try {
  if (folder === undefined) await withDashboard({ viewport: LAPTOP, colorScheme: "dark" }, readme);
  else {
    for (const viewport of [LAPTOP, PHONE]) {
      await withDashboard({ viewport }, (box, app) =>
        tour(box, app, async (view) => {
          for (const colorScheme of ["light", "dark"] as const) {
            await app.page.emulateMedia({ colorScheme });
            await app.page.screenshot({ path: join(folder, `${viewport.width}-${view}-${colorScheme}.png`) });
          }
        }),
      );
    }
  }
} finally {
  await browser.close();
}
