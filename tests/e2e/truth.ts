// Runs the crowd, and compares a recording with what the game's own callbacks saw.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Process, Sandbox } from "./harness";
import { recordingWhere } from "./with-sandbox";

/** Each machine's transitions in order, from CSV whose fields need no quotes. */
function transitionsByMachine(csv: string): Map<string, string> {
  const [header = "", ...lines] = csv.trimEnd().split("\n");
  const columns = ["machine", "from", "to"].map((name) => header.split(",").indexOf(name));
  const machines = new Map<string, string>();
  for (const line of lines) {
    const fields = line.split(",");
    const [machine = "", from, to] = columns.map((column) => fields[column]);
    machines.set(machine, `${machines.get(machine) ?? ""} ${from}>${to}`);
  }
  return machines;
}

/** The recording, which is the server's only one or else `file`, has all of truth.csv and nothing else. */
export async function expectTheTruth(
  box: Sandbox,
  transitions: number,
  ended = "clean",
  file?: string,
): Promise<void> {
  const from = file ? ["-r", file] : [];
  if (!file) await recordingWhere(box, (recording) => recording.ended !== null);
  expect(await box.json("ls", ...from)).toMatchObject([{ transitions, dropped: 0, ended, live: false }]);
  const exported = transitionsByMachine((await box.cli("export", "--kind", "transition", ...from)).stdout);
  const truth = transitionsByMachine(readFileSync(join(box.dir, "truth.csv"), "utf8"));
  expect(truth.size).toBeGreaterThan(1);
  expect(exported.size).toBe(truth.size);
  for (const [machine, steps] of truth) expect(exported.get(machine), machine).toBe(steps);
}

export function crowd(
  box: Sandbox,
  flags: Record<string, number | string | true>,
  env: NodeJS.ProcessEnv = {},
): Process {
  const args = Object.entries(flags).map(([name, value]) => `--${name}${value === true ? "" : `=${value}`}`);
  return box.start("crowd", args, env);
}
