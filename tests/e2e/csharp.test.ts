// The packed C# library, used by projects that are built outside the checkout.
import { execFile, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { type Json, program, repository, type Sandbox } from "./harness";
import { takeRedButton } from "./red-button";
import { command, recorded, recordingWhere, test } from "./with-sandbox";

const hasSdk = spawnSync("dotnet", ["--version"], { encoding: "utf8" }).stdout?.startsWith("8.");

describe.skipIf(!hasSdk)("C#, which needs the .NET 8 SDK", () => {
  let folder = "";

  async function run(path: string, ...args: string[]): Promise<void> {
    const env = { ...process.env, NUGET_PACKAGES: join(folder, "packages") };
    // MSBuild prints its errors to the standard output.
    await promisify(execFile)(path, args, { cwd: folder, env }).catch((error) => {
      throw new Error(error.message + error.stdout);
    });
  }

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "statescope-csharp-"));
    writeFileSync(join(folder, "any.dll"), "only its place in the package matters here");
    const libraries = ["--linux", program("libstatescope_c.so"), "--windows", "any.dll"];
    await run(join(repository, "scripts/pack-csharp"), ...libraries, "--output", "feed");
    for (const [name, source] of Object.entries({
      TrafficLight: "examples/traffic_light_csharp",
      Lab: "tests/csharp",
    })) {
      cpSync(join(repository, source), join(folder, name), {
        recursive: true,
        filter: (path) => !/\/(bin|obj)$/.test(path),
      });
      const options = [
        "--configuration",
        "Release",
        "--source",
        join(folder, "feed"),
        "--disable-build-servers",
      ];
      await run("dotnet", "build", name, "--output", "built", ...options);
    }
  }, 900_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  const start = (box: Sandbox, name: string, ...args: string[]) =>
    box.start("/usr/bin/env", ["dotnet", join(folder, "built", `${name}.dll`), ...args]);

  async function play(box: Sandbox) {
    const game = start(box, "Lab", "play");
    await recorded(box, "game");
    return game;
  }

  const answer = async (box: Sandbox, ...args: string[]): Promise<Json> =>
    (await command(box, ...args)).rows[0];
  const values = async (box: Sandbox): Promise<Json> =>
    (await box.json("machines", "hero", "--values"))[0].values;

  test("the traffic light takes the red button", async ({ box }) => {
    const game = start(box, "TrafficLight");
    expect(await takeRedButton(box)).toMatchObject({ file: expect.stringMatching(/TrafficLight\.cs$/) });
    const { charts } = (await box.api("charts")).body;
    expect(charts[0].states.map((state: Json) => state.name)).toEqual(["Green", "Orange", "Red"]);
    expect(charts[0].events).toEqual(["RedButton"]);
    expect((await game.stop("SIGINT")).code).toBe(0);
    await recordingWhere(box, (recording) => recording.ended === "clean");
    expect(existsSync(join(folder, "built/runtimes/win-x64/native/statescope_c.dll"))).toBe(true);
  });

  test("a transition allocates nothing", async ({ box }) => {
    const { stdout } = await start(box, "Lab", "allocations").result;
    expect(stdout).toMatch(
      /^enum 0\nclass 0\nindex 0\nevent 0\npath 0\nvalues 0\nframe 0\ncontrol [1-9]\d+\n$/,
    );
    expect(await box.json("ls")).toMatchObject([{ transitions: 6 * 1004 - 4, dropped: 0 }]);
  });

  test("enums, classes and paths are reported and forced", async ({ box }) => {
    await play(box);
    expect(await box.json("ls")).toMatchObject([{ game: "lab", build: "1.2", tags: { map: "敵" } }]);
    expect(await box.json("machines", "robot 🎮")).toMatchObject([
      { states: ["On/Legs/Run", "On/Arms/Aim"] },
    ]);
    expect(await answer(box, "force", "robot 🎮", "off")).toMatchObject({ taken: true, states: ["Off"] });
    expect(await answer(box, "force", "hero", "Dead")).toMatchObject({ taken: true, states: ["Dead"] });
    expect(await answer(box, "force", "dancer", "Spin")).toMatchObject({ taken: true, states: ["Spin"] });
    for (const state of ["Ground.Rest", "Air.Rest"]) {
      expect(await answer(box, "force", "dancer", state)).toMatchObject({ taken: true, states: [state] });
    }
  });

  test("events bring their payloads, and values go both ways", async ({ box }) => {
    const game = await play(box);
    expect(await values(box)).toMatchObject({
      health: 100,
      speed: 1.5,
      gear: "Sword, Shield",
      place: [1, 2, 3],
    });
    expect(await answer(box, "send", "hero", "hit", "--data", "30")).toMatchObject({
      reason: "guards refused",
    });
    expect(await values(box)).toMatchObject({ health: 70 });
    await command(box, "send", "hero", "Shout", "--data", '{"to": "Zoë"}');
    await game.printed(/Shout Json \{"to": "Zoë"\}/);

    const settings = {
      health: "5",
      speed: "2.75",
      armed: "true",
      title: "Dame",
      gear: "shield",
      place: "4,5,6",
    };
    for (const setting of Object.entries(settings)) {
      expect(await answer(box, "set", "hero", ...setting)).toMatchObject({ taken: true });
    }
    expect((await command(box, "set", "hero", "health", "101")).code).not.toBe(0);
    expect((await command(box, "set", "hero", "updates", "0")).code).not.toBe(0);
    expect(await answer(box, "send", "hero", "Hit", "--data", "5")).toMatchObject({ states: ["Dead"] });
    expect(await values(box)).toMatchObject({
      health: 0,
      speed: 3,
      armed: true,
      title: "Dame",
      gear: "Shield",
      place: [4, 5, 6],
    });
  });

  test("a paused probe takes one step at a time, and a watched one is read in each frame", async ({
    box,
  }) => {
    await play(box);
    await command(box, "pause", "hero");
    await command(box, "force", "hero", "Idle");
    const { updates } = await values(box);
    await command(box, "step", "hero");
    await expect
      .poll(async () => {
        await box.api("machines?since=0", { machines: ["hero"], values: true });
        return (await values(box)).updates;
      })
      .toBe(updates + 1);
  });

  test("a handler may throw, or dispose its probe or the scope", async ({ box }) => {
    const game = await play(box);
    expect(await answer(box, "send", "robot 🎮", "Throw")).toMatchObject({ reason: "declined" });
    await game.printed(/thrown by a handler/);
    await command(box, "send", "robot 🎮", "Scrap");
    await recorded(box, "robot 🎮", "--kind", "ended");
    expect(await answer(box, "send", "game", "Quit")).toMatchObject({ taken: true });
    expect((await game.result).code).toBe(0);
    await recordingWhere(box, (recording) => recording.ended === "clean");
  });

  test("a scope that nobody disposes ends cleanly with the process", async ({ box }) => {
    const game = await play(box);
    await command(box, "send", "game", "Exit");
    expect((await game.result).code).toBe(0);
    await recordingWhere(box, (recording) => recording.ended === "clean");
  });

  test("a mistake is an exception that names it, and a disposed scope ignores calls", async ({ box }) => {
    const { code, stdout } = await start(box, "Lab", "misuse").result;
    expect(stdout.trimEnd().split("\n")).toEqual([
      "shared: True",
      expect.stringContaining("chart Hero was made with another type of state"),
      expect.stringContaining("String is not an enum or a base class of states"),
      "Hero is not a Pose",
      "a state's number cannot be negative",
      "the state's path is empty",
      "fine",
      expect.stringMatching(/^log: .*gopher.* is not a URL/),
      "fine",
      "may step: True",
    ]);
    expect(code).toBe(0);
  });
});
