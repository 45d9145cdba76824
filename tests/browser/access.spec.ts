import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { behindProxy, requireTokens } from "../e2e/access";
import { tellStory } from "../e2e/reporter";
import { Dashboard } from "./dashboard";
import { expect, test } from "./fixtures";

// The browser does not know the test's authority.
test.use({ ignoreHTTPSErrors: true });

async function logIn(page: Page, token: string) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.getByRole("button", { name: "Log in" }).click();
}

test("a token is traded for a cookie, until it is revoked or logged out", async ({ box, app, context }) => {
  const { page } = app;
  const tokens = await requireTokens(box);
  const game = await tellStory(box);
  await page.goto(`${box.url}/#recording=${game.id}`);
  await logIn(page, "sst_wrong");
  await expect(page.getByRole("alert")).toHaveText("This token is wrong, or was revoked.");
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  await logIn(page, tokens.report);
  await expect(page.getByRole("alert")).toContainText("has the report role");

  await logIn(page, ` ${tokens.control} `);
  await expect(app.machine("door")).toBeVisible();
  expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);
  const kept = await page.evaluate(() =>
    JSON.stringify([document.cookie, localStorage, sessionStorage, location]),
  );
  expect(kept).not.toContain("sst_");
  await page.reload();
  await expect(page.getByText("developers · control")).toBeVisible();

  await box.json("token", "revoke", "developers");
  await logIn(page, tokens.admin);
  await app.button("Log out").click();
  await expect(page.getByLabel("Token", { exact: true })).toBeVisible();
  expect(await context.cookies()).toEqual([]);
});

test("a viewer's controls say why they are disabled", async ({ box, app }) => {
  const { page } = app;
  const { view } = await requireTokens(box);
  box.start("traffic_light");
  await logIn(page, view);
  await app.shows("Green");
  await box.json("break", "add", "north", "--enters", "Red", "--hit-count", "1000");
  const expectDisabled = async (name: string | RegExp, needed: string) => {
    await expect(app.button(name)).toBeDisabled();
    await expect(app.button(name)).toHaveAttribute(
      "title",
      new RegExp(`view role, and this needs ${needed}`),
    );
  };
  await expect(app.panel("Details")).toContainText("Your token has the view role");
  await expectDisabled("RedButton", "control");
  await expectDisabled("Bookmark this moment", "control");
  await app.tab("Breakpoints");
  await expectDisabled("Remove this breakpoint", "control");
  await expect(app.button("Add breakpoint")).toBeDisabled();
  await app.button("Recordings").click();
  await expectDisabled("Open a file", "control");
  await expectDisabled(/^Delete /, "admin");
});

test("it works behind nginx, with TLS and under a path", async ({ box, page, context }) => {
  const { url, tokens } = await behindProxy(box);
  const app = new Dashboard(page);
  box.start("traffic_light");
  await page.goto(url);
  await logIn(page, tokens.control);
  await app.button("RedButton").click();
  await expect(app.records("RedButton").first()).toContainText("by developers");
  expect(await context.cookies()).toMatchObject([{ secure: true, path: "/statescope/api/v1" }]);
  await app.shows("Green");

  await app.button("Recordings").click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: /^Download/ }).click();
  await page.locator("input[type=file]").setInputFiles(await (await download).path());
  await expect(app.panel("Graph")).toBeVisible();
});

// Every other test fails if the policy blocks anything that the dashboard does.
test("the page runs no inline script or style, and reaches no other origin", async ({ box, page }) => {
  await page.goto(box.url);
  const blocked = await page.evaluate(async (other) => {
    const directives = new Set<string>();
    const all = new Promise<void>((resolve) =>
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.add(effectiveDirective).size === 4) resolve();
      }),
    );
    document.body.append(
      Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }),
      Object.assign(document.createElement("style"), { textContent: "body { display: none }" }),
      Object.assign(new Image(), { src: `${other}/icon.svg` }),
    );
    fetch(other, { mode: "no-cors" }).catch(() => {});
    await all;
    return [...directives].sort();
  }, `http://localhost:${box.port}`);
  expect(blocked).toEqual(["connect-src", "img-src", "script-src-elem", "style-src-elem"]);
});
