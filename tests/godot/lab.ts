// Starts the games in games/ that take orders.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Process, repository, type Sandbox } from "../e2e/harness";
import { Lab, urlIn } from "../e2e/lab";
import { type RunOptions, runScene, type Settings } from "./godot";

const settingsByFlag: Record<string, Settings> = {
  "--no-control": { "statescope/debug/allow_control": false },
  "--wait-for-breakpoints": { "statescope/server/wait_for_breakpoints": 60 },
  // Without values and lines, the game fills its buffers sooner.
  "--small-buffer": {
    "statescope/server/buffer_kib": 256,
    "statescope/record/values": false,
    "statescope/record/source_lines": false,
  },
};

export const labSettings = { "application/config/name": "lab", "statescope/record/discovery": false };

export function startGodotLab(box: Sandbox, ...flags: string[]): Promise<Lab> {
  const settings = Object.assign({}, labSettings, ...flags.map((flag) => settingsByFlag[flag]));
  return Lab.attach(box, runScene(box, "res://games/lab/lab.gd", { settings, env: urlIn(flags) }));
}

/** The machines are Guard, Clock and lamp, and later Main, which stands in for the event Pay. */
export function startWorkshop(box: Sandbox, options: RunOptions = {}): Promise<Lab> {
  return Lab.attach(box, runWorkshop(box, options), 3);
}

export function runWorkshop(box: Sandbox, options: RunOptions = {}): Process {
  const settings = { "statescope/record/discovery": false, ...options.settings };
  return runScene(box, "res://games/workshop/workshop.gd", { ...options, settings });
}

/** The number of the first line of a script in games/ that holds the text. */
export function lineOf(script: string, text: string): number {
  const lines = readFileSync(join(repository, "tests/godot/games", script), "utf8").split("\n");
  return lines.findIndex((line) => line.includes(text)) + 1;
}
