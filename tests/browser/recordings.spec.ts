import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hostileNames, hostileStory, Reporter, tellStory } from "../e2e/reporter";
import { Dashboard } from "./dashboard";
import { expect, test } from "./fixtures";

test("every view follows the cursor back in time, and a link shows the same moment", async ({
  box,
  app,
  browser,
}) => {
  await tellStory(box);
  await app.machine("enemy/2").click();
  await app.shows("Idle");
  await app.records("Idle → Chase").click();
  await app.shows("Hunt/Chase");
  await expect(app.cursor).toHaveAttribute("aria-valuenow", "2.000001");
  await expect(app.machine("enemy/1")).toContainText("Chase");
  await expect(app.machine("door")).toContainText("Shut");
  await expect(app.state("Hunt/Attack")).toHaveCount(0);

  await app.button("Copy a link to this moment").click();
  await expect(app.button("Copied")).toBeVisible();
  const colleague = new Dashboard(await browser.newPage());
  await colleague.page.goto(await app.page.evaluate(() => navigator.clipboard.readText()));
  await colleague.shows("Hunt/Chase");
  await expect(colleague.panel("Details")).toContainText("Idle → Chase");
  await expect(colleague.cursor).toHaveAttribute("aria-valuenow", "2.000001");
  await colleague.page.close();
});

test("the keyboard searches, selects, steps and explains itself", async ({ box, app }) => {
  await tellStory(box);
  const { keyboard } = app.page;
  await app.shows("Idle");
  await keyboard.press("/");
  await keyboard.type("state:open");
  await keyboard.press("Enter");
  await expect(app.machine("enemy/2")).toHaveCount(0);
  await keyboard.press("j");
  await app.shows("Open");
  for (const [key, headline] of [
    [",", "Shut → Open"],
    [",", "Knock refused"],
    [".", "Shut → Open"],
  ] as const) {
    await keyboard.press(key);
    await expect(app.panel("Details").getByRole("paragraph").first()).toContainText(headline);
  }
  await keyboard.press("l");
  await expect(app.cursor).toHaveAttribute("aria-valuetext", "latest");
  await keyboard.press("?");
  await expect(app.page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Next record");
});

test("the timeline scrubs, zooms, and offers a state that had no length", async ({ box, app }) => {
  const game = await Reporter.join(box);
  const steps = [0, 10, 10, 19].map((time, index) => ({ time, machine: "cat", to: "ABCD"[index] }));
  await game.report(steps);
  await app.shows("D");
  const { width = 0 } = (await app.cursor.boundingBox()) ?? {};
  const at = (time: number, y: number) => ({ position: { x: (time / 20) * width + 1, y } });

  await app.cursor.click(at(5, 10));
  await app.shows("A");
  await expect(async () => {
    await app.cursor.click(at(10, 45));
    await expect(app.panel("Details")).toContainText("A → B", { timeout: 2000 });
  }).toPass();
  await app.shows("B");
  await app.page.mouse.wheel(0, -1000);
  await expect(app.page).toHaveURL(/span=2\.7/);
});

test("a recording is downloaded, deleted after a question, and opened again by dropping it", async ({
  box,
  app,
}) => {
  const game = await tellStory(box);
  await app.shows("Idle");
  await app.button("Bookmark this moment").click();
  await app.page.getByRole("textbox", { name: "Note" }).fill("the door is open");
  await app.button("Save").click();
  await expect(app.page.getByRole("dialog")).toHaveCount(0);
  await game.end();

  await app.button("Recordings").click();
  const downloading = app.page.waitForEvent("download");
  await app.page.getByRole("link", { name: "Download story" }).click();
  const file = join(box.dir, "saved.statescope");
  await (await downloading).saveAs(file);
  await app.button("Delete story").click();
  await app.button("Keep").click();
  expect(await box.json("ls")).toHaveLength(1);
  await app.button("Delete story").click();
  await app.button("Delete").click();
  await expect(app.button("Delete story")).toHaveCount(0);
  expect(await box.json("ls")).toEqual([]);

  const drop = async (bytes: number[]) => {
    const dataTransfer = await app.page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], "bug (1).statescope"));
      return transfer;
    }, bytes);
    await app.page.dispatchEvent("main", "drop", { dataTransfer });
  };
  await drop([...Buffer.from("a shopping list")]);
  await expect(app.page.getByRole("dialog")).toContainText(/not a .*recording/i);
  await app.button("Close").click();
  await drop([...readFileSync(file)]);
  await app.shows("Idle");
  await expect(app.status).toHaveText("Ended");
  await app.machine("door").click();
  await expect(app.records("Knock refused")).toContainText("×3");
  const { body } = await box.api("bookmarks");
  expect(body.bookmarks.at(-1)).toMatchObject({ text: "the door is open", by: "dashboard" });
});

test("hostile names stay text in every view, and in a saved graph", async ({ box, app }) => {
  const markup = hostileNames.find((name) => name.startsWith("<img")) as string;
  const game = await Reporter.join(box, { game: markup });
  await game.report(hostileStory);
  await app.machine(markup).click();
  await app.shows(markup);
  await expect(app.panel("Graph").getByRole("heading")).toHaveText(markup);
  await app.records(`Start → ${markup}`).click();
  await expect(app.panel("Details")).toContainText(markup);
  await expect(app.page).toHaveTitle(`${markup} · Statescope`);

  const downloading = app.page.waitForEvent("download");
  await app.button("Save as SVG").click();
  const saved = await app.page.evaluate(
    (svg) => {
      const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
      return {
        foreign: parsed.querySelectorAll("parsererror, img").length,
        text: parsed.documentElement.textContent,
      };
    },
    readFileSync(await (await downloading).path(), "utf8"),
  );
  expect(saved).toEqual({ foreign: 0, text: expect.stringContaining(markup) });

  await expect(app.page.locator("main img")).toHaveCount(0);
  await app.button("Recordings").click();
  await expect(app.page.getByRole("link", { name: markup, exact: true })).toBeVisible();
  await expect(app.page.locator("main img")).toHaveCount(0);
});

test("a link to a recording that is gone says so, and lists the others", async ({ box, app }) => {
  await tellStory(box);
  await app.page.goto(`${box.url}/#recording=0123456789abcdef&time=soon`);
  await expect(app.page.getByRole("alert")).toContainText("0123456789abcdef");
  await app.page.getByRole("link", { name: "story", exact: true }).click();
  await app.shows("Idle");
});
