import type { ChartInfo_State } from "../api/schema";

/**
 * Hues after Okabe and Ito, which stay apart for colour-blind eyes, then three more. All are light
 * enough for dark text in both themes. A colour never stands without its state's name.
 */
const HUES = new Map([
  ["sky", "#56b4e9"],
  ["orange", "#e69f00"],
  ["green", "#1fb98c"],
  ["pink", "#d588b4"],
  ["yellow", "#e8d94a"],
  ["blue", "#5b8def"],
  ["red", "#ec6a45"],
  ["grey", "#a6aebb"],
  ["purple", "#b7a4f5"],
  ["olive", "#a8ad4e"],
]);
const CYCLE = [...HUES.values()];

/** Text on any state's colour. */
export const INK = "#0b0e14";

/** A state keeps its colour as its chart grows. One that is named after a colour gets that colour. */
export function stateColour({ id, name }: Pick<ChartInfo_State, "id" | "name">): string {
  return HUES.get(name.toLowerCase()) ?? (CYCLE[(id - 1) % CYCLE.length] as string);
}

export const leafName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
