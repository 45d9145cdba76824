import { brawl } from "../e2e/brawl";
import { tellStory } from "../e2e/reporter";
import { largeChart } from "../web/charts";
import { startBoss } from "./boss";
import { expect, test } from "./fixtures";

test("a finding, a parting and a violation each lead to their moment", async ({ box, app, page }) => {
  const healthy = await brawl(box, "1");
  await healthy.end();
  const { id } = await brawl(box, "2", "<f> & co");
  await page.goto(`${box.url}/#recording=${id}`);
  const side = app.panel("Details");
  await app.button("Analysis 1", side).click();
  await app.button(/<f> & co has been in Down for 51 s/, side).click();
  await expect(app.cursor).toHaveAttribute("aria-valuenow", "8");
  await app.shows("Down");

  await app.button("Diff", side).click();
  await side.getByLabel("Compare with").selectOption("All recordings of build 1");
  await app.button(/parts after 9 steps/, side).click();
  await expect(app.cursor).toHaveAttribute("aria-valuenow", "9");

  await app.button("Check", side).click();
  await side.getByLabel("Rules").fill("[[rule]]\nmachine = 'a'\nnever = { enters = 'Fihgt' }");
  await app.button("Run the check").click();
  await expect(side.getByRole("alert")).toContainText('did you mean "Fight"?');
  await side.getByLabel("Rules").fill("[[rule]]\nmachine = 'a'\nnever = { enters = 'Fight' }");
  await app.button("Run the check").click();
  await app.button(/^4\.000 a went Idle -> Fight/, side).click();
  await expect(app.cursor).toHaveAttribute("aria-valuenow", "4");
  await app.shows("Fight");
});

test("coverage is drawn on the graph while its tab is open", async ({ box, app, page }) => {
  const [first] = largeChart().states.filter(({ id }, _, all) => !all.some(({ parent }) => parent === id));
  await startBoss(box, first?.path ?? "");
  const side = app.panel("Details");
  await app.button("Analysis", side).click();
  await app.button("Coverage", side).click();
  await expect(page.locator(".covered > .box.leaf")).toHaveAttribute("aria-label", `State ${first?.path}`);
  await expect(page.locator(".missed > .line").first()).toBeAttached();
  await expect(side.getByRole("list", { name: "Missed" })).toContainText("never entered");
  await app.button("Findings", side).click();
  await expect(page.locator(".missed")).toHaveCount(0);
});

test("recordings are filtered by game, build and tag, added up, and compared", async ({ box, app, page }) => {
  for (const [build, stuck] of [["1"], ["2", "<f> & co"], ["2", "<f> & co"]] as const)
    await (await brawl(box, build, stuck)).end();
  await tellStory(box);
  await app.button("Recordings").click();
  const rows = page.getByRole("list", { name: "Recordings" }).getByRole("listitem");
  const totals = app.panel("Totals");
  await expect(rows).toHaveCount(4);
  await expect(totals).toContainText("Choose a game");
  await page.getByLabel("Filter by game").selectOption("brawl");
  await expect(rows).toHaveCount(3);

  await page.getByLabel("Filter by tag").selectOption("level: pit 1");
  await expect(rows).toHaveText([/build 1/]);
  await app.button("Findings").click();
  await expect(totals).toContainText("No findings");

  await page.getByLabel("Filter by tag").selectOption("");
  await page.getByLabel("Filter by build").selectOption("2");
  await expect(rows).toHaveCount(2);
  await expect(totals).toContainText("2 machines in 2 recordings");
  await app.button("Coverage").click();
  await expect(totals).toContainText("covered in 2 recordings");
  await expect(totals.getByRole("row", { name: /^Fight / })).toContainText("206");

  await app.button("Diff").click();
  await page.getByLabel("Compare with").selectOption("All recordings of build 1");
  await expect(page).toHaveURL(/against=/);
  await page.reload();
  await app.button(/parts after 9 steps/).click();
  await expect(app.cursor).toHaveAttribute("aria-valuenow", "9");
  await app.shows("Down");
});
