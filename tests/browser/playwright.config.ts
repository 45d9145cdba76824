import { defineConfig } from "@playwright/test";
import { LAPTOP, launchOptions } from "./chromium";

export default defineConfig({
  testMatch: "*.spec.ts",
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  // The limits are for a loaded machine and sanitized programs; a passing test never waits for them.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions,
    viewport: LAPTOP,
    actionTimeout: 60_000,
    permissions: ["clipboard-read", "clipboard-write"],
  },
});
