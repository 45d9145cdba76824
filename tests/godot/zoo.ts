// Starts games/discovery/zoo.gd, which has a machine of every shape.
import type { Json, Sandbox } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { runScene } from "./godot";

/** The states that each machine must list up front. */
export const statesByMachine: Record<string, string[]> = {
  Anonymous: ["SEED", "SPROUT", "BLOOM"],
  ByName: ["Sit", "Rise", "Stretch", "Stand"],
  Crate: ["Quiet", "Noisy", "Broken"],
  "Dancer.AnimationTree": ["Wait", "Dance", "Dance/Sway", "Dance/Spin", "Bow"],
  Door: ["CLOSED", "OPENING", "OPEN", "JAMMED"],
  Drone: ["hover", "scan", "recharge"],
  Duelist: ["Ready", "Parry", "Riposte", "Stagger"],
  Factory: ["Serve", "Rally"],
  Guard: ["Idle", "Patrol", "Chase", "Attack"],
  Hero: ["Idle", "Move", "Move/Walk", "Move/Run", "Air", "Air/Jump", "Air/Fall"],
  Knight: ["Asleep", "Awake", "Awake/Legs", "Awake/Arms"].concat(
    ["Legs/Standing", "Legs/Walking", "Arms/Empty", "Arms/Armed"].map((path) => `Awake/${path}`),
  ),
  "Merchant.brain": ["Sleep", "Greet", "Haggle", "Sell", "Count"],
  Paired: ["SHEATHED", "SWINGING"],
  "Paired.combo_state": ["DEAF", "LISTENING", "QUEUED"],
  Pascal: ["Load", "Aim", "Fire"],
  "Screened.current_screen": ["Title", "Credits"],
  Slime: ["Ooze", "Bounce", "Split"],
  Staged: ["Ooze", "Split"],
  Tabled: ["dry", "wet", "frozen"],
  "Told.phase": ["DRAW", "PLAY", "DISCARD"],
  WithSetter: ["CALM", "ALERT", "ANGRY"],
  Wolf: ["Roam", "Hunt", "Hunt/Track", "Hunt/Pounce", "Hunt/Bite"],
  "Worded.ai_state": ["wander", "follow", "flee", "hide"],
};

export async function startZoo(box: Sandbox, ...gameArgs: string[]): Promise<Lab> {
  // Two physics ticks to a frame, whatever the load.
  const settings = { "physics/common/physics_ticks_per_second": 120 };
  const args = ["--fixed-fps", "60", "--frame-delay", "8", "--", ...gameArgs];
  const zoo = await Lab.attach(box, runScene(box, "res://games/discovery/zoo.gd", { settings, args }));
  await zoo.order("frames 4");
  return zoo;
}

/** The order's answer, which is JSON. */
export async function ask(zoo: Lab, order: string): Promise<Json> {
  return JSON.parse(await zoo.order(order));
}

export async function liveNames(box: Sandbox): Promise<string[]> {
  return (await box.json("machines")).map((machine) => machine.name).sort();
}
