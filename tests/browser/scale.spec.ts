import { Reporter } from "../e2e/reporter";
import { startBoss } from "./boss";
import { expect, test } from "./fixtures";

test("ten thousand machines scroll, sort and add up", async ({ box, app }) => {
  await box.start("crowd", ["--transitions", "200000"]).result;
  await app.button("Recordings").click();
  await app.page.getByRole("link", { name: "crowd", exact: true }).click();
  await expect(app.panel("Graph")).toContainText("10,000 machines");
  const states = app.button(/^State /, app.panel("Graph"));
  await expect(states).toHaveCount(8);
  const labels = await states.evaluateAll((boxes) => boxes.map((state) => state.ariaLabel ?? ""));
  expect(labels.reduce((sum, label) => sum + Number(label.replace(/\D/g, "")), 0)).toBe(10_000);

  await app.machine("enemy/5").hover();
  await app.page.mouse.wheel(0, 400_000);
  await expect(app.machine("enemy/9999")).toBeVisible();
  expect(await app.panel("Machines").getByRole("button").count()).toBeLessThan(200);
  await app.page.getByRole("searchbox", { name: "Search machines" }).fill("enemy/123?");
  await app.button("Reverse the order").click();
  await expect(app.button(/^enemy/, app.panel("Machines")).first()).toContainText("enemy/1239");
  await app.machine("enemy/1234").click();
  await expect(app.panel("Graph").getByRole("heading")).toHaveText("enemy/1234");
});

test("a crowd opens on its chart, whichever game was open before", async ({ box, app }) => {
  await startBoss(box, "Phase0/Enter");
  await app.shows("Phase0/Enter");
  box.start("crowd", ["--rate", "60", "--transitions", "100000", "--machines", "500"]);
  await expect.poll(async () => (await box.json("ls"))[0].transitions).toBeGreaterThan(0);
  await app.button("crowd").click();
  await expect(app.panel("Graph")).toContainText("500 machines");
});

test("a chart of 200 states opens on its active state at a readable size, and collapses", async ({
  box,
  app,
}) => {
  await startBoss(box, "Phase13/Taunt");
  const active = app.state("Phase13/Taunt");
  await expect(active).toBeInViewport({ ratio: 0.99 });
  expect((await active.locator("text").boundingBox())?.height).toBeGreaterThan(9);

  const states = app.button(/^State /, app.panel("Graph"));
  await expect(states).toHaveCount(200);
  const name = app.panel("Graph").locator(".landmark", { hasText: "Phase19" });
  await expect(name).toBeHidden();
  await app.button("Fit the graph").click();
  await expect(name).toBeInViewport({ ratio: 0.99 });
  expect((await name.boundingBox())?.height).toBeGreaterThan(12);
  await app.button("Enlarge the graph").click();
  await expect(app.panel("Log")).toBeHidden();

  await app.button("Collapse all").click();
  await expect(states).toHaveCount(20);
  await app.shows("Phase13");
});

test("the graph stays put when a state is added", async ({ box, app }) => {
  const game = await Reporter.join(box);
  await game.report(["A", "B", "C", "A"].map((to) => ({ machine: "cat", to })));
  await expect(app.button(/^State /)).toHaveCount(3);
  const places = () => Promise.all(["A", "B", "C"].map((path) => app.state(path).getAttribute("transform")));
  const before = await places();
  await game.report([{ machine: "cat", to: "D" }]);
  await app.shows("D");
  expect(await places()).toEqual(before);
});

test("a gap shows its exact size, and no state", async ({ box, app }) => {
  const game = await startBoss(box, "Phase0/Enter");
  await app.shows("Phase0/Enter");
  const machines = [{ slot: 1, id: 1, chart: 1, name: "boss", leaves: [{ state: 3, since: 14e6 }] }];
  game.send({ snapshot: { position: 1235, time: 15e6, total: 1, machines } });
  game.send({ batch: { position: 1235, counts: [0], times: [18e6] } });
  await app.shows("Phase0/Aim");
  await expect(app.records("gap of 1,234 records")).toBeVisible();

  const { width = 0 } = (await app.cursor.boundingBox()) ?? {};
  await app.cursor.click({ position: { x: width / 3, y: 10 } });
  await expect(app.page.getByText("States are unknown here")).toBeVisible();
  await expect(app.machine("boss")).toContainText("no state");
  await expect(app.panel("Graph").locator("[aria-current=true]")).toHaveCount(0);
});
