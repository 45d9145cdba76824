// The library, built from its source by a game's project.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Json, Sandbox } from "../e2e/harness";
import { test } from "../e2e/with-sandbox";
import {
  buildGame,
  compiling,
  linksNothingOfTheServers,
  runsEveryStyle,
  succeed,
  takesTheRedButton,
} from "./outside";

const without = (...packages: string[]) =>
  packages.map((name) => `-DCMAKE_DISABLE_FIND_PACKAGE_${name}=ON`).join(" ");

/** Builds the game with FetchContent, from a new repository that holds the checkout's present files. */
async function fetchAndBuild(box: Sandbox, options: string): Promise<void> {
  await succeed(
    box,
    `git init -q -b main origin; cd origin; git --work-tree="$SOURCE" add --all
     git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm Files`,
  );
  const servers = without("Protobuf", "spdlog", "SQLite3", "zstd", "CLI11", "GTest");
  await buildGame(box, "game", `-DREPOSITORY="file://$PWD/origin" ${servers} ${options}`);
}

/** Only the library was built, and the project's flags are its own. */
function expectGoodGuest(box: Sandbox): void {
  const units: Json[] = JSON.parse(readFileSync(join(box.dir, "built/compile_commands.json"), "utf8"));
  const ours = units.filter(({ command }) => command.includes(" -o _deps/"));
  expect(ours).not.toEqual([]);
  expect(ours.filter(({ command }) => !command.includes(" -o _deps/statescope-build/lib/"))).toEqual([]);

  const flags = (target: string): string[] =>
    units.find(({ command }) => command.includes(`/${target}.dir/`)).command.match(/(?<= )-(?![oc] )\S+/g);
  const own = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fno-exceptions", "-fno-rtti"];
  expect(flags("bystander").filter((flag) => flag !== "-std=gnu++17")).toEqual(own);
  expect(flags("every_style").filter((flag) => !/^-DSTATESCOPE_(SHARED|DISABLED)$/.test(flag))).toEqual([
    expect.stringMatching(/^-I.*\/lib\/include$/),
    ...own,
    "-std=gnu++20",
  ]);
}

async function exportsOf(box: Sandbox, path: string): Promise<string[]> {
  return (await succeed(box, `nm --dynamic --defined-only --demangle -j ${path}`)).trim().split("\n");
}

const isInner = (name: string) => /^statescope::(trace|link|model|platform|detail::(Hub|Core))::/.test(name);

test("FetchContent gives a shared library that exports only its interface", compiling, async ({ box }) => {
  await fetchAndBuild(box, `${without("Boost", "OpenSSL")} -DBUILD_SHARED_LIBS=ON -DSTATESCOPE_INSTALL=ON`);
  expectGoodGuest(box);
  await takesTheRedButton(box, "built/traffic_light");
  await runsEveryStyle(box);

  await succeed(box, "cmake --install built --prefix first; rm -rf built; mv first moved");
  await linksNothingOfTheServers(box, "moved/lib*/libstatescope.so");
  const names = await exportsOf(box, "moved/lib*/libstatescope.so");
  expect(names).toEqual(expect.arrayContaining(["statescope::Scope::poll()", "statescope_tick"]));
  const isOurs = (name: string) => /^((typeinfo|typeinfo name|vtable) for )?statescope(::|_)/.test(name);
  expect(names.filter((name) => !isOurs(name) || isInner(name))).toEqual([]);

  await buildGame(box, "game", '-DCMAKE_PREFIX_PATH="$PWD/moved"');
  expect(await succeed(box, "ldd built/every_style")).toMatch(/moved\/lib\w*\/libstatescope\.so\.0\.1/);
  await runsEveryStyle(box);
});

test("with STATESCOPE_DISABLED machines run, with no thread, socket or Boost", compiling, async ({ box }) => {
  await fetchAndBuild(box, "-DSTATESCOPE_DISABLED=ON");
  expectGoodGuest(box);
  expect(await succeed(box, "cmake --install built --prefix installed")).not.toContain("Installing");
  const names = await exportsOf(box, "built/traffic_light");
  expect(names).toContain("main");
  expect(names.filter(isInner)).toEqual([]);

  await runsEveryStyle(box);
  const game = box.start(join(box.dir, "built/traffic_light"));
  await game.printed(/Orange\nRed\n/);

  expect(readdirSync(`/proc/${game.pid}/task`)).toHaveLength(1);
  const opened = readdirSync(`/proc/${game.pid}/fd`).filter((number) => Number(number) > 2);
  const targets = opened.map((number) => readlinkSync(`/proc/${game.pid}/fd/${number}`));
  // The test runner's own pipes are inherited.
  expect(targets.filter((target) => !target.startsWith("pipe:"))).toEqual([]);
  expect(await box.json("ls")).toEqual([]);
  const headers = await succeed(box, "ninja -C built -t deps");
  expect(headers).toContain("statescope/scope.hpp");
  expect(headers.match(/\/(boost|openssl)\/.*/g)).toBeNull();
});
