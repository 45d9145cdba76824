import { expect, test } from "./fixtures";
import { startSkirmish } from "./skirmish";

test("a refusal lists its guards, and the values then with changes marked", async ({ box, app }) => {
  await startSkirmish(box);
  await app.records("Strike refused").click();
  const details = app.panel("Details");
  await expect(details.getByRole("listitem")).toHaveText([/in_range.*refused/, /enraged.*refused/]);
  await expect(details.locator("mark")).toHaveText("6.5");
  await expect(details).toContainText("distance6.5 was 12stamina80");
  await app.shows("Combat/Legs/Chase");
  await app.shows("Combat/Arms/Ready");
});

test("a transition shows its payload, and leads to the bid that caused it", async ({ box, app }) => {
  await startSkirmish(box);
  await app.records("Patrol → Chase").click();
  const details = app.panel("Details");
  await expect(details).toContainText('{"who":"thief"}');
  await app.button(/bell Quiet → Noisy/, details).click();
  await expect(details.getByRole("listitem")).toHaveText(/Noisy.*bid 7/);
  await app.shows("Noisy");
});

test("the graph shows how far a timer has run, and the timeline has a lane for each region", async ({
  box,
  app,
}) => {
  await startSkirmish(box);
  const label = app.button(/^Edge after 4 s/);
  const width = async (part: string) => Number(await label.locator(part).getAttribute("width"));
  expect((await width(".timer")) / (await width(".body"))).toBeCloseTo(0.75);
  await expect(app.panel("Timeline")).toContainText(/guard.*Arms.*distance.*stamina.*bell/);
});
