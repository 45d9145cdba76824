// Builds and runs things as a user would: in a sandbox's folder, outside the checkout.
import { cpSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { expect } from "vitest";
import { type Process, repository, type Sandbox, until } from "../e2e/harness";
import { command, recorded } from "../e2e/with-sandbox";

/** The build that is packed: STATESCOPE_BUILD, or else build/default. */
export const packedBuild = resolve(repository, process.env.STATESCOPE_BUILD ?? "build/default");

/** The time limit of a test that compiles. */
export const compiling = { timeout: 1_800_000 };

/** Runs a line of bash that must succeed, and gives its output. `$SOURCE` is the checkout. */
export async function succeed(box: Sandbox, line: string): Promise<string> {
  const { code, stdout, stderr } = await box.shell(`set -eo pipefail; ${line}`, {
    SOURCE: repository,
    PACKED: packedBuild,
  }).result;
  expect(code, `${line}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

/** Copies a project of tests/packages out with the examples, and builds it into `built`, unoptimised. */
export async function buildGame(box: Sandbox, project: string, options: string): Promise<void> {
  cpSync(join(repository, "tests/packages", project), join(box.dir, "game"), { recursive: true });
  cpSync(join(repository, "examples"), join(box.dir, "game/examples"), { recursive: true });
  const unity = "-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0";
  await succeed(
    box,
    `cmake -S game -B built -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON ${unity} ${options}`,
  );
  await succeed(
    box,
    `cmake --build built -j ${process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? availableParallelism()}`,
  );
}

/** Starts a traffic light, and presses its button until that is taken: while it is red, it refuses. */
export async function takesTheRedButton(box: Sandbox, path: string): Promise<Process> {
  const game = box.start(join(box.dir, path));
  await recorded(box, "north");
  await until("the button", async () => (await command(box, "send", "north", "RedButton")).code === 0);
  const [change] = await recorded(box, "north", "--kind", "transition", "--event", "RedButton");
  expect(change).toMatchObject({ to: "Red", by: "cli" });
  return game;
}

export async function runsEveryStyle(box: Sandbox): Promise<void> {
  expect(await succeed(box, "built/every_style")).toBe(
    "Ajar creak Open Shut Ajar creak Open Shut Shut Ajar Shut Awake Eager free\n",
  );
}

/** Neither as shared libraries nor as code of its own. */
export async function linksNothingOfTheServers(box: Sandbox, path: string): Promise<void> {
  const linked = await succeed(box, `ldd ${path}; nm --demangle ${path}`);
  expect(linked).toContain("libc.so");
  expect(linked).toContain("statescope");
  expect(linked.match(/protobuf|spdlog|absl::|sqlite3|ZSTD_|libzstd|libboost/)?.[0]).toBeUndefined();
}
