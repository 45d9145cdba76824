// A sandbox whose programs are those for Windows, run by Wine. scripts/test-windows makes Wine's prefix.
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { test as base, expect } from "vitest";
import { repository, Sandbox } from "../e2e/harness";

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; run scripts/test-windows`);
  return value;
}

export const built = resolve(repository, setting("STATESCOPE_WINDOWS_BIN"));
export const prefix = setting("WINEPREFIX");

/** No one code page has all of these letters. */
export const foreign = "größe 游戏 🚦";

/** Where the programs are copied to. */
export const programs = (box: Sandbox) => join(box.dir, `programs ${foreign}`);

export const onDriveZ = (path: string) => `Z:${path.replaceAll("/", "\\")}`;

/** Has `box.start` take NAME.exe wherever there is one, so a build with no server gets Linux's. */
function useWine(box: Sandbox): void {
  cpSync(built, programs(box), { recursive: true });
  const startHere = box.start.bind(box);
  const translated = (text: string) => (text.startsWith(box.dir) ? onDriveZ(text) : text);
  box.start = (name, args = [], env = {}) => {
    const exe = join(programs(box), `${name}.exe`);
    if (!existsSync(exe)) return startHere(name, args, env);
    const paths = Object.entries({ STATESCOPE_SPOOL: box.spools, ...env });
    return startHere(
      "/usr/bin/wine",
      [exe, ...args.map(translated)],
      Object.fromEntries(paths.map(([key, value]) => [key, value && translated(value)])),
    );
  };
}

export const test = base.extend<{ box: Sandbox }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  box: async ({}, use) => {
    const box = Sandbox.withoutServer();
    try {
      useWine(box);
      await box.serve();
      await use(box);
    } finally {
      await box.close();
    }
  },
});

/** Copies a C file out of the checkout, and compiles it to NAME.exe among the programs. */
export async function compile(box: Sandbox, source: string, name: string, options = ""): Promise<void> {
  cpSync(join(repository, "lib/include"), join(box.dir, "include"), { recursive: true });
  cpSync(join(repository, source), join(box.dir, "main.c"));
  const compiler = "x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Wextra -Wpedantic -Werror -Iinclude";
  const line = `${compiler} main.c -L"$HERE" ${options} -o "$HERE/${name}.exe"`;
  expect(await box.shell(line, { HERE: programs(box) }).result).toMatchObject({ code: 0, stderr: "" });
}

/** That the file loads no DLL but those of Windows itself. */
export async function expectSelfContained(box: Sandbox, name: string): Promise<void> {
  const line = `x86_64-w64-mingw32-objdump -p "$FILE" | grep -oP 'DLL Name: \\K.*'`;
  const { stdout } = await box.shell(line, { FILE: join(programs(box), name) }).result;
  const needed = stdout.toLowerCase().trim().split("\n");
  expect(needed).toContain("kernel32.dll");
  const system = /^(advapi32|bcrypt|crypt32|kernel32|msvcrt|mswsock|shell32|user32|ws2_32)\.dll$/;
  expect(needed.filter((dll) => !system.test(dll))).toEqual([]);
}
