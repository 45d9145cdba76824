import { expect, test } from "./fixtures";

test("find out why an enemy did not attack, go back to that moment, and tune it", async ({ box, app }) => {
  box.start("arena");
  const details = app.panel("Details");
  await app.button("Show every machine's records").click();
  await app.page.getByRole("combobox", { name: "Kind of record" }).selectOption("refusals");
  await app
    .records(/Attack refused.*in_range/)
    .first()
    .click();

  await expect(details.getByRole("listitem")).toHaveText([/in_range.*refused/, /has_stamina.*refused/]);
  const reading = async (name: string) =>
    Number.parseFloat(await details.locator(`dt:text-is("${name}") + dd`).innerText());
  expect(await reading("distance")).toBeGreaterThanOrEqual(await reading("reach"));
  await expect(app.panel("Graph").getByRole("heading")).toHaveText(/^enemy\//);
  await app.shows("Hunt/Chase");

  await app.button("Past · go live").click();
  await app.tab("Control");
  const reach = details.getByRole("textbox", { name: "reach" });
  await reach.fill("99");
  await reach.press("Enter");
  await expect(details.getByRole("status").filter({ hasText: "20" })).toBeVisible();
  await reach.fill("15");
  await reach.press("Enter");
  await expect(details.getByRole("status").filter({ hasText: "Done" })).toBeVisible();
  await expect(reach).toHaveValue("15");
});

test("a conditional breakpoint on a whole chart stops the machine that hits it", async ({ box, app }) => {
  box.start("arena");
  const details = app.panel("Details");
  await app.button("Enemy 12", app.panel("Machines")).click();
  await expect(app.panel("Graph")).toContainText("12 machines");
  await app.tab("Breakpoints");
  await details.getByRole("combobox", { name: "State" }).selectOption("Recover");
  await details.getByRole("textbox", { name: "Only if" }).fill("reach > 1");
  await app.button("Add breakpoint").click();
  await app.button("Show", app.page.getByRole("alert")).click();
  await app.shows("Recover");
  await app.button("Past · go live").click();
  await expect(app.panel("Machines").getByRole("img", { name: "paused" }).first()).toBeVisible();
});

test("a command to a whole chart counts its machines' answers", async ({ box, app }) => {
  box.start("arena");
  await app.button("Enemy 12", app.panel("Machines")).click();
  await expect(app.panel("Graph")).toContainText("12 machines");
  await app.button("Pause").click();
  await expect(app.panel("Details")).toContainText("12 taken");
  await expect(app.panel("Machines").getByRole("img", { name: "paused" })).toHaveCount(12);
});

test("an event carries its payload to the game, and one that is not JSON is explained", async ({
  box,
  app,
}) => {
  box.start("arena");
  const details = app.panel("Details");
  const payload = details.getByRole("textbox", { name: "Payload", exact: true });
  await app.machine("player").click();
  await expect(app.button("Hit")).toBeEnabled();
  await payload.fill("{damage: 3}");
  await app.button("Hit").click();
  await expect(details).toContainText("The payload is not JSON");

  await payload.fill("3");
  await app.button("Hit").click();
  await app.records("by dashboard").first().click();
  await expect(details.locator('dt:text-is("Payload") + dd')).toHaveText("3");
});

test("a value follows the game again once its field is left", async ({ box, app }) => {
  box.start("arena");
  await app.machine("enemy/1").click();
  const reach = app.panel("Details").getByRole("textbox", { name: "reach" });
  await expect(reach).toHaveValue("2");
  await reach.focus();
  await box.json("set", "enemy/1", "reach", "7");
  await expect(app.records("reach = 7")).toBeVisible();
  await expect(reach).toHaveValue("2");
  await reach.blur();
  await expect(reach).toHaveValue("7");
});
