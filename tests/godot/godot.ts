// Runs a real headless Godot, on a copy of the demo project, against a sandbox's server.
import { cpSync, existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { type Process, repository, type Sandbox } from "../e2e/harness";

/** GODOT, or else `godot` on the PATH. Tests that need it are skipped without it. */
export const godot = process.env.GODOT
  ? resolve(process.env.GODOT)
  : (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, "godot"))
      .find(existsSync);

/** The Godot processes of the test that is running. */
export const started: Process[] = [];

/** Project settings by their full names, such as `statescope/screen/labels`. */
export type Settings = Record<string, string | number | boolean>;

/** Copies the demo project, with tests/godot/games as res://games, and gives its folder. */
export function copyProject(box: Sandbox, settings: Settings = {}): string {
  const folder = mkdtempSync(join(box.dir, "project-"));
  cpSync(join(repository, "clients/godot"), folder, {
    recursive: true,
    filter: (path) => !path.endsWith("/.godot"),
  });
  cpSync(join(repository, "tests/godot/games"), join(folder, "games"), { recursive: true });
  writeSettings(folder, settings);
  return folder;
}

/** Overrides the settings of a copied project. */
export function writeSettings(folder: string, settings: Settings): void {
  const all = { "statescope/screen/labels": false, "statescope/server/flush_timeout": 60, ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name}=${JSON.stringify(value)}\n`);
  writeFileSync(join(folder, "override.cfg"), lines.join(""));
}

export function startGodot(
  box: Sandbox,
  folder: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
): Process {
  if (!godot) throw new Error("set GODOT to a Godot 4 editor binary");
  const game = box.start(godot, ["--headless", "--path", folder, ...args], {
    XDG_CONFIG_HOME: join(box.dir, "config"),
    ...env,
  });
  started.push(game);
  return game;
}

export interface RunOptions {
  settings?: Settings;
  /** Godot's own arguments, then any of the game's after `--`. */
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

/** Writes a scene whose only node has this script, and gives its path. */
export function sceneOf(folder: string, script: string): string {
  writeFileSync(
    join(folder, "main.tscn"),
    `[gd_scene format=3]\n[ext_resource type="Script" path="${script}" id="1"]\n` +
      `[node name="Main" type="Node"]\nscript = ExtResource("1")\n`,
  );
  return "res://main.tscn";
}

/** Runs a scene such as `res://demo/demo.tscn`, or a node's script as the only node of one. */
export function runScene(box: Sandbox, path: string, options: RunOptions = {}): Process {
  const folder = copyProject(box, options.settings);
  const scene = path.endsWith(".gd") ? sceneOf(folder, path) : path;
  return startGodot(box, folder, [scene, ...(options.args ?? [])], options.env);
}
