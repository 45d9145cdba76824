import { test as withSandbox } from "../e2e/with-sandbox";
import { godot, started } from "./godot";

/** A test with a sandbox. It is reported as skipped without Godot, and shows Godot's log if it fails. */
export const test = withSandbox.extend<{ needsGodot: undefined }>({
  needsGodot: [
    async ({ skip, onTestFailed }, use) => {
      if (!godot) skip("no Godot: set GODOT, or put godot on the PATH");
      started.length = 0;
      onTestFailed(() => {
        for (const game of started) console.error(`Godot's log: ${game.stderr.slice(0, 4000)}`);
      });
      await use(undefined);
    },
    { auto: true },
  ],
});
