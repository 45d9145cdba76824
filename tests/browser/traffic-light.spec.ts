import { PHONE } from "./chromium";
import type { Dashboard } from "./dashboard";
import { expect, test } from "./fixtures";

/** Makes a state's timer outlast the test. */
async function hold(app: Dashboard, state: string) {
  const timer = app.panel("Details").getByRole("textbox", { name: new RegExp(`^${state}`) });
  await timer.fill("30 min");
  await timer.press("Enter");
  await expect(timer).toHaveValue("1800 s");
  return timer;
}

async function force(app: Dashboard, state: string) {
  await app.state(state).click();
  await app.button("Force this state").click();
  await expect(app.page.getByRole("dialog")).toContainText(/Taken|already/);
  await app.page.keyboard.press("Escape");
}

/** Leaves the light in a state until the test moves it on. It enters afresh, to start the longer timer. */
async function park(app: Dashboard, state: "Green" | "Red") {
  await hold(app, state);
  await force(app, "Orange");
  await force(app, state);
}

test("the red button turns the light Red, and then it goes on to Green", async ({ box, app }) => {
  await expect(app.page.getByRole("heading", { name: "Connect a game" })).toBeVisible();
  box.start("traffic_light");
  await app.shows("Green");
  await park(app, "Green");

  const red = app.shows("Red");
  await app.button("RedButton").click();
  await red;
  await expect(app.panel("Details")).toContainText("Taken → Red");
  await app.shows("Green");
  await expect(app.records("Green → Red")).toContainText("by dashboard");
});

test("a click on an edge sends its event, and the outcome shows there", async ({ box, app }) => {
  box.start("traffic_light");
  await park(app, "Red");
  await app.button(/^Edge RedButton/).click();
  await expect(app.page.getByRole("dialog", { name: "RedButton" })).toContainText(/already/);
  await expect(app.records("RedButton refused")).toContainText("already there");
});

test("a state is forced with a payload", async ({ box, app }) => {
  box.start("traffic_light");
  await park(app, "Green");
  await app.page.getByLabel("State to force").selectOption("Red");
  await app.page.getByLabel("Payload to force with").fill('{"why":"test"}');
  await app.button("Force").click();
  await app.records("Green → Red").filter({ hasText: "forced" }).first().click();
  await expect(app.panel("Details")).toContainText('Payload{"why":"test"}');
});

test("a timer is tuned, and a length that makes no sense is explained", async ({ box, app }) => {
  box.start("traffic_light");
  const timer = await hold(app, "Orange");
  await expect(app.button(/^Edge after 30 min 0 s from Orange/)).toBeVisible();
  await timer.fill("1,5");
  await timer.press("Enter");
  await expect(app.panel("Details")).toContainText("is not a number");

  await timer.fill("250ms");
  await timer.press("Enter");
  await expect(timer).toHaveValue("0.25 s");
  await force(app, "Green");
  const stays = async () =>
    (await box.json("history", "north"))
      .filter(({ kind }) => kind === "transition")
      .flatMap(({ from, time }, index, all) => (from === "Orange" ? [time - all[index - 1].time] : []));
  await expect.poll(stays).toContainEqual(expect.closeTo(0.25, 1));
});

test("a breakpoint is set from the graph, hit, shown and resumed", async ({ box, app }) => {
  box.start("traffic_light");
  await app.state("Orange").click();
  await app.button("Break on enter").click();
  const banner = app.page.getByRole("alert").filter({ hasText: "north hit a breakpoint" });
  await expect(banner).toBeVisible();
  await app.page.keyboard.press("Escape");
  await expect(app.panel("Graph")).toContainText("Paused");
  await app.shows("Orange");

  await app.button("Show", banner).click();
  await expect(app.panel("Details")).toContainText("Green → Orange");
  await app.tab("Breakpoints");
  await expect(app.page.getByRole("list", { name: "Breakpoints" })).toContainText("north enters Orange");
  await app.button("Resume", banner).click();
  await app.shows("Red");
  await app.button("Remove this breakpoint").click();
  await expect(app.button("Remove this breakpoint")).toHaveCount(0);
});

test("a paused machine takes its queued events one step at a time", async ({ box, app }) => {
  box.start("traffic_light");
  const details = app.panel("Details");
  await park(app, "Green");
  await app.button("Step").click();
  await expect(details).toContainText(/not paused/);

  await app.button("Pause").click();
  await expect(app.panel("Graph")).toContainText("Paused");
  await app.button("RedButton").click();
  await expect(details).toContainText(/queued|paused/);
  await expect(app.state("Green")).toHaveAttribute("aria-current", "true");
  await app.button("Step").click();
  await app.shows("Red");
  await expect(app.panel("Graph")).toContainText("Paused");
  await app.button("Resume").click();
  await app.shows("Green");
});

test("controls that cannot work are disabled, and say why", async ({ box, app }) => {
  const game = box.start("traffic_light");
  await expect(app.button("RedButton")).toBeEnabled();
  await app.button("Stop at this moment").click();
  await expect(app.button("RedButton")).toBeDisabled();
  await expect(app.panel("Details")).toContainText("This is a past moment");
  await app.button("Go live").click();
  await expect(app.button("RedButton")).toBeEnabled();

  await game.stop("SIGKILL");
  await expect(app.button("RedButton")).toBeDisabled();
  await expect(app.panel("Details")).toContainText(/The game (has ended|is not connected)/);
});

test("a lost connection is plain to see, and mends itself", async ({ box, app }) => {
  box.start("traffic_light");
  await expect(app.status).toHaveText("Live");
  await expect(app.button("RedButton")).toBeEnabled();
  await box.server.stop("SIGKILL");
  await expect(app.status).toHaveText("Offline");
  await expect(app.page.getByRole("alert")).toContainText("Connection lost");
  await expect(app.button("RedButton")).toBeDisabled();

  await box.serve();
  await expect(app.status).toHaveText("Live");
  await app.shows("Orange");
  await app.shows("Green");
});

test("a page that lost its server while it loaded mends itself", async ({ box, app }) => {
  const { page } = app;
  const refused = new Set<string>();
  await page.route(/worker.*\.js$/, (route) => {
    const url = route.request().url();
    return refused.has(url) ? route.continue() : refused.add(url) && route.abort();
  });
  await page.reload();
  box.start("traffic_light");
  await expect(app.status).toHaveText("Live");
  await app.shows("Green");
  expect(refused.size).toBe(2);
});

test("neither a halted server nor a halted game looks live", async ({ box, app }) => {
  const game = box.start("traffic_light");
  for (const [halted, status] of [
    [game, "Game is silent"],
    [box.server, "Offline"],
  ] as const) {
    await expect(app.status).toHaveText("Live");
    halted.signal("SIGSTOP");
    await expect(app.status).toHaveText(status);
    halted.signal("SIGCONT");
  }
  await expect(app.status).toHaveText("Live");
});

test("the page moves on to the game's next run, with its pins", async ({ box, app }) => {
  const first = box.start("traffic_light");
  await app.button("Pin north").click();
  await expect(app.page).toHaveURL(/recording=/);
  await first.stop();
  await expect(app.status).not.toHaveText("Live");

  box.start("traffic_light");
  await expect(app.status).toHaveText("Live");
  await expect(app.panel("Pinned machines")).toContainText(/north(Green|Orange|Red)/);
  await app.page.reload();
  await expect(app.panel("Pinned machines")).toContainText(/north(Green|Orange|Red)/);
});

test("a pinned command is a big button on a phone", async ({ box, app, browser }) => {
  box.start("traffic_light");
  await park(app, "Green");
  await app.button("Pin send RedButton").click();
  await app.button("Open as a page of buttons").click();

  const phone = await browser.newPage({ viewport: PHONE, hasTouch: true, isMobile: true });
  await phone.goto(app.page.url());
  const button = phone.getByRole("button", { name: /RedButton/ });
  await button.tap();
  await expect(phone.getByText("Taken → Red")).toBeVisible();
  expect((await button.boundingBox())?.width).toBeGreaterThan(PHONE.width * 0.8);
  await phone.close();
});
