// Compares a crowd's recording with what the game itself saw.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Json } from "../harness";
import type { Rig } from "./rig";

type Change = [machine: string, from: string, to: string];

/** The record at each position, for a crowd on one thread. */
function readTruth(rig: Rig, machines: number): Change[] {
  const began = Array.from({ length: machines }, (_, number): Change => [`enemy/${number}`, "", "Idle"]);
  const lines = readFileSync(join(rig.box.dir, "truth.csv"), "utf8").trimEnd().split("\n").slice(1);
  return began.concat(lines.map((line) => line.split(",") as Change));
}

async function expectStates(rig: Rig, before: Change[]): Promise<void> {
  const expected = Object.fromEntries(before.map(([machine, , to]) => [machine, to]));
  const { body } = await rig.box.api("machines", { at: { position: before.length - 1 }, limit: 10_000 });
  const found = body.machines.map((machine: Json) => [machine.name, machine.states[0]?.path]);
  expect(Object.fromEntries(found), `the states before ${before.length}`).toEqual(expected);
}

function expectNothingAcknowledgedLost(rig: Rig, end: number): void {
  let acknowledged = 0;
  for (const { kind, position } of rig.proxy.answers) {
    expect(position, `a ${kind} went back`).toBeGreaterThanOrEqual(acknowledged);
    acknowledged = position;
  }
  expect(end).toBeGreaterThanOrEqual(acknowledged);
}

/** Every record is there once or in a counted gap, and the states after each gap are right. */
export async function expectTruth(rig: Rig, machines: number, ended: string) {
  const truth = readTruth(rig, machines);
  const exported = await rig.box.cli("export", "--format", "jsonl");
  expect(exported).toMatchObject({ code: 0, stderr: "" });
  const gaps: { first: number; end: number }[] = [];
  let next = 0;
  for (const line of exported.stdout.trimEnd().split("\n")) {
    const row = JSON.parse(line);
    const found = `${row.position} ${row.kind === "gap" ? truth[next] : [row.machine, row.from ?? "", row.to]}`;
    // `expect` on every row would take most of the run's time.
    if (found !== `${next} ${truth[next]}`) expect(found).toBe(`${next} ${truth[next]}`);
    if (row.kind === "gap") gaps.push({ first: next, end: next + row.count });
    next += row.count;
  }
  expect(next).toBe(truth.length);
  expectNothingAcknowledgedLost(rig, next);
  // The record after a gap changes one machine, and shows the others as the gap left them.
  for (const { end } of gaps) {
    if (end < next && !gaps.some(({ first }) => first === end))
      await expectStates(rig, truth.slice(0, end + 1));
  }
  if (gaps.at(-1)?.end !== next) await expectStates(rig, truth);

  const dropped = gaps.reduce((sum, { first, end }) => sum + end - first, 0);
  const { recordings } = await rig.list();
  expect(recordings).toMatchObject([
    { ended, live: false, position: String(next), dropped: String(dropped) },
  ]);
  expect(Number(recordings[0].transitions) + Number(recordings[0].droppedTransitions)).toBe(next - machines);
  return { records: next, gaps: gaps.length, dropped };
}
