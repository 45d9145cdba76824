import { test as base, expect } from "@playwright/test";
import { Sandbox } from "../e2e/harness";
import { Dashboard } from "./dashboard";

/** Each test has its own server. It fails if the page throws, breaks its Content-Security-Policy, or asks anything of another host. */
export const test = base.extend<{ box: Sandbox; app: Dashboard }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  box: async ({}, use) => {
    const box = await Sandbox.start();
    await use(box);
    await box.close();
  },
  app: async ({ box, page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`${error.stack}`));
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== box.url) faults.push(`asked for ${request.url()}`);
    });
    await page.goto(box.url);
    await use(new Dashboard(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
