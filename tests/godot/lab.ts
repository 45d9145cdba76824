// Starts the games in games/ that take orders.
import type { Sandbox } from "../e2e/harness";
import { Lab, urlIn } from "../e2e/lab";
import { runScene, type Settings } from "./godot";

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
