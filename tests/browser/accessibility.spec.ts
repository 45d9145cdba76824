import AxeBuilder from "@axe-core/playwright";
import { LAPTOP, PHONE } from "./chromium";
import { expect, test } from "./fixtures";
import { tour } from "./tour";

for (const [colorScheme, viewport] of [
  ["light", LAPTOP],
  ["dark", PHONE],
] as const) {
  test(`axe finds nothing serious in any ${colorScheme} view, ${viewport.width} pixels wide`, async ({
    box,
    app,
  }) => {
    await app.page.emulateMedia({ colorScheme });
    await app.page.setViewportSize(viewport);
    await tour(box, app, async (view) => {
      const { violations } = await new AxeBuilder({ page: app.page }).setLegacyMode().analyze();
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        );
      expect.soft(serious, view).toEqual([]);
      expect
        .soft(await app.page.evaluate(() => document.documentElement.scrollWidth), view)
        .toBe(viewport.width);
    });
  });
}
