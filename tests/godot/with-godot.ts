import { test as withSandbox } from "../e2e/with-sandbox";
import { godot } from "./godot";

/** A test with a sandbox, which is reported as skipped where there is no Godot. */
export const test = withSandbox.extend<{ needsGodot: undefined }>({
  needsGodot: [
    async ({ skip }, use) => {
      if (!godot) skip("no Godot: set GODOT, or put godot on the PATH");
      await use(undefined);
    },
    { auto: true },
  ],
});
