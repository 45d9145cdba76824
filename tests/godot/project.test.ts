// The demo, the settings and what the editor's menu item does.
import { cpSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Json, program, repository, type Sandbox, until } from "../e2e/harness";
import { command } from "../e2e/with-sandbox";
import { type RunOptions, runScene, startGodot } from "./godot";
import { test } from "./with-godot";

async function ask(box: Sandbox, args: string[], options: RunOptions = {}): Promise<Json> {
  const settings = { "statescope/debug/record": false, ...options.settings };
  const game = runScene(box, "res://games/parts.gd", { ...options, settings, args: ["--", ...args] });
  const [line] = await game.printed(/^[[{].*\n/m);
  return JSON.parse(line);
}

test("the demo has a machine of each shape, and its red button works", async ({ box }) => {
  const game = runScene(box, "res://demo/demo.tscn", { settings: { "statescope/screen/labels": true } });
  const shapes = readdirSync(join(repository, "clients/godot/shapes"), { withFileTypes: true });
  await until("the demo's machines", async () => {
    const machines = await box.json("machines").catch(() => []);
    return machines.length > shapes.filter((entry) => entry.isDirectory()).length;
  });
  await command(box, "pause");
  await command(box, "force", "TrafficLight", "GREEN");
  const press = async () => (await command(box, "send", "TrafficLight", "RedButton")).rows;
  expect(await press()).toMatchObject([{ taken: true, states: ["RED"] }]);
  expect(await press()).toMatchObject([{ taken: false, reason: "declined" }]);
  await command(box, "resume");
  expect(await box.cli("wait", "TrafficLight", "ORANGE", "--timeout", "60")).toMatchObject({ code: 0 });
  expect(game.stderr).toBe("");
});

test("a release export neither records nor obeys unless the project opts in to each", async ({ box }) => {
  expect(await ask(box, ["release"], { settings: { "statescope/release/allow_control": true } })).toEqual({
    records: false,
    control: false,
  });
  expect(await ask(box, ["release"], { settings: { "statescope/release/record": true } })).toEqual({
    records: true,
    control: false,
  });
});

test("URLs are read as people type or paste them", async ({ box }) => {
  const urls = {
    localhost: "ws://localhost:7867/api/v1/game",
    "[::1]:81": "ws://[::1]:81/api/v1/game",
    "HTTP://127.0.0.1:7867/#/r/abc?x=1": "ws://127.0.0.1:7867/api/v1/game",
    "https://scope.example/team/": "wss://scope.example:443/team/api/v1/game",
    "http://": "",
    "localhost:99999": "",
    "ftp://localhost": "",
  };
  expect(await ask(box, ["addresses", ...Object.keys(urls)])).toEqual(Object.values(urls));
});

test("the menu item uses a running server, says where to get one, or starts it", async ({ box }) => {
  expect(await ask(box, ["launch"])).toEqual({ fault: "", started: 0 });
  await box.server.stop();
  expect(await ask(box, ["launch"], { env: { PATH: box.dir } })).toEqual({
    fault: expect.stringContaining("Put it on the PATH"),
    started: 0,
  });
  const { fault, started } = await ask(box, ["launch"], { env: { PATH: program(".") } });
  // The server holds Godot's output open, so the sandbox cannot close before it ends.
  const listed = await box.cli("ls");
  if (started > 0) process.kill(started, "SIGKILL");
  expect({ fault, code: listed.code }).toEqual({ fault: "", code: 0 });
});

test("enabling the plugin adds the autoload, the settings and the menu item", async ({ box }) => {
  const folder = mkdtempSync(join(box.dir, "empty-"));
  cpSync(join(repository, "clients/godot/addons"), join(folder, "addons"), { recursive: true });
  cpSync(join(repository, "tests/godot/games/enable_plugin.gd"), join(folder, "addons/user/plugin.gd"));
  const fields = ["name", "description", "author", "version"].map((field) => `${field}="user"\n`).join("");
  writeFileSync(join(folder, "addons/user/plugin.cfg"), `[plugin]\n${fields}script="plugin.gd"\n`);
  writeFileSync(
    join(folder, "project.godot"),
    'config_version=5\n[editor_plugins]\nenabled=PackedStringArray("res://addons/user/plugin.cfg")\n',
  );
  await box.server.stop();
  const editor = startGodot(box, folder, ["--editor"], { PATH: box.dir });
  const [line] = await editor.printed(/^{.*\n/m);
  expect(JSON.parse(line)).toEqual({
    // Newer editors name the script by its UID.
    "autoload/Statescope": expect.stringMatching(/^\*(uid:|res:.*statescope\.gd)/),
    "statescope/server/url": "http://127.0.0.1:7867",
    dialog: expect.stringContaining(`No server answers at ${box.url}`),
  });
  expect(editor.stderr).not.toContain("SCRIPT ERROR");
});
