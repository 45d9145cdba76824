import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{e2e,godot,packages,scenarios}/**/*.test.ts", "web/**/*.test.{ts,tsx}"],
    // The limits are for a loaded machine and sanitized programs; a passing test never waits for them.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000 } },
    maxWorkers: 2,
    minWorkers: 1,
    // For tests that say they are concurrent, which mostly wait.
    maxConcurrency: 8,
  },
});
