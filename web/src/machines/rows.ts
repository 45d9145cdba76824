import type { MachinesReply_Group } from "../api/schema";

export type Group = Pick<MachinesReply_Group, "chart" | "chartId" | "machines">;

/**
 * What a row of the list is: a chart's heading, or one of its machines. `offset` is the machine's
 * place among all machines; for a heading, that of its first.
 */
export function rowAt(groups: Group[], index: number): { heading?: Group; offset: number } {
  let row = 0;
  let offset = 0;
  for (const group of groups) {
    if (index === row) return { heading: group, offset };
    if (index <= row + group.machines) return { offset: offset + index - row - 1 };
    row += group.machines + 1;
    offset += group.machines;
  }
  return { offset };
}

/** The row of the machine at an offset. */
export function rowOf(groups: Group[], offset: number): number {
  let before = 0;
  let headings = 0;
  for (const group of groups) {
    if (before > offset) break;
    before += group.machines;
    headings += 1;
  }
  return offset + headings;
}
