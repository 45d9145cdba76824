// Gives each Vitest test a sandbox of its own, and checks that tests share.
import { test as base, expect } from "vitest";
import { type Json, jsonLines, type Result, Sandbox, until } from "./harness";

export const test = base.extend<{ box: Sandbox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = await Sandbox.start();
    try {
      await use(box);
    } finally {
      await box.close();
    }
  },
});

/** An error is exit code 2, nothing on the standard output, and one line that helps. */
export function expectError(result: Result, message: RegExp): void {
  expect(result.stderr).toMatch(message);
  expect(result.stderr.trimEnd().split("\n")).toHaveLength(1);
  expect(result).toMatchObject({ code: 2, stdout: "" });
}

/** Waits until the newest recording passes, and gives its row of `ls`. */
export function recordingWhere(box: Sandbox, passes: (recording: Json) => boolean): Promise<Json> {
  return until(`a recording where ${passes}`, async () => {
    const [newest] = await box.json("ls");
    return newest && passes(newest) && newest;
  });
}

/** Waits until the machine has a record that passes the filters, and gives them all. */
export function recorded(box: Sandbox, machine: string, ...filters: string[]): Promise<Json[]> {
  return until(`a record of ${machine} ${filters.join(" ")}`, async () => {
    const rows = await box.json("history", machine, ...filters).catch(() => []);
    return rows.length > 0 && rows;
  });
}

/** Runs a command such as `send`, with time to spare on a loaded machine. */
export async function command(
  box: Sandbox,
  ...args: string[]
): Promise<{ code: number | null; rows: Json[] }> {
  const { code, stdout } = await box.cli(...args, "--timeout", "60", "--json");
  return { code, rows: jsonLines(stdout) };
}
