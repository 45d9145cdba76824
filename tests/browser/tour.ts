// Visits every view, for axe and for screenshots.
import { expect } from "@playwright/test";
import { requireTokens, restart } from "../e2e/access";
import type { Sandbox } from "../e2e/harness";
import type { Dashboard } from "./dashboard";
import { startSkirmish } from "./skirmish";

/** Starts the game that it needs, and calls `visit` at each view. It works at any width. */
export async function tour(box: Sandbox, app: Dashboard, visit: (view: string) => Promise<void>) {
  const { page } = app;
  const panels = page.getByRole("navigation", { name: "Panels" });
  const show = async (panel: string) => {
    if (await panels.isVisible()) await app.button(panel, panels).click();
  };

  await expect(page.getByRole("heading", { name: "Connect a game" })).toBeVisible();
  await visit("connect");

  await startSkirmish(box);
  await app
    .button(/^State /)
    .first()
    .waitFor();
  await visit("graph");
  await app.state("Patrol").click();
  await visit("menu");
  await page.keyboard.press("Escape");

  await show("Control");
  await app
    .button(/^Pin send /)
    .first()
    .click();
  await visit("control");
  if (await panels.isVisible()) {
    for (const panel of ["Machines", "Timeline", "Log"]) {
      await show(panel);
      await visit(panel.toLowerCase());
    }
  }

  await app.records("Strike refused").click();
  await show("Control");
  await app.panel("Details").getByRole("heading", { name: "Guards" }).waitFor();
  await visit("inspector");

  await app.tab("Breakpoints");
  await page.getByRole("combobox", { name: "Break on" }).selectOption("Transition");
  await app.button("Add breakpoint").click();
  await app.button("Dismiss").waitFor();
  await visit("breakpoints");
  await app.button("Dismiss").click();
  await app.button("Past · go live").click();

  await app.tab("Inspector");
  await show("Graph");
  await app.panel("Graph").getByTitle("Show the whole chart").click();
  await app
    .button(/^State .*machine/)
    .first()
    .waitFor();
  await visit("chart");

  await show("Control");
  await app.tab("Analysis");
  for (const [part, shown] of [
    ["Findings", /No findings|machine/],
    ["Coverage", /covered/],
    ["Diff", /Compare with/],
    ["Check", /Run the check/],
  ] as const) {
    await app.button(part, app.panel("Details")).click();
    await expect(app.panel("Details")).toContainText(shown);
    await visit(part.toLowerCase());
  }

  await page.keyboard.press("?");
  await visit("shortcuts");
  await page.keyboard.press("Escape");

  await show("Control");
  await app.tab("Control");
  await app.button("Open as a page of buttons").click();
  await visit("buttons");

  await app.button("Recordings").click();
  await app.button("Coverage").click();
  await expect(app.panel("Totals")).toContainText("covered");
  await visit("recordings");

  await page.getByRole("link", { name: "skirmish", exact: true }).click();
  await app
    .button(/^State /)
    .first()
    .waitFor();
  await box.server.stop("SIGKILL");
  await expect(app.status).toHaveText("Offline");
  await visit("offline");

  await restart(box, "--keep-free", "100000TB");
  await page.getByRole("alert").filter({ hasText: "Not recording" }).waitFor();
  await app.button("Recordings").click();
  await app.button("Pin skirmish").click();
  await expect(app.button("Delete skirmish")).toBeDisabled();
  await visit("full-disk");

  await requireTokens(box);
  await page.getByLabel("Token", { exact: true }).fill("sst_wrong");
  await app.button("Log in").click();
  await page.getByRole("alert").filter({ hasText: "This token is wrong" }).waitFor();
  await visit("login");
}
