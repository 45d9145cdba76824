// A chart as boxes and arrows, before it has a layout.
import { type ChartInfo, type ChartInfo_Edge, type ChartInfo_State, StateKind } from "../api/schema";
import { formatDuration } from "../view/format";

/** The box that edges from any state start at. It is also the parent of top-level boxes. */
export const ANY = 0;

export interface Box {
  id: number;
  parent: number;
  label: string;
  /** Absent for the box of any state. */
  state?: ChartInfo_State;
  /** Its children are drawn inside it. */
  open: boolean;
  /** How many states a collapsed one hides. */
  hidden: number;
}

export interface Arrow {
  key: string;
  from: number;
  to: number;
  label: string;
  edge: ChartInfo_Edge;
}

export interface Diagram {
  /** Parents come before their children. */
  boxes: Box[];
  arrows: Arrow[];
}

const LONGEST_LABEL = 32;

function shorten(text: string): string {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

export const edgeKey = (edge: ChartInfo_Edge) =>
  edge.id ? `${edge.id}` : `${edge.from}>${edge.to}:${edge.event}`;

export function edgeLabel({ id, event, after, guard }: ChartInfo_Edge): string {
  const trigger = after === undefined ? shorten(event) : `after ${formatDuration(after)}`;
  return [trigger || (id && !guard ? "always" : ""), guard && `[${shorten(guard)}]`]
    .filter(Boolean)
    .join(" ");
}

function boxLabel({ name, kind }: ChartInfo_State): string {
  if (kind === StateKind.SHALLOW_HISTORY) return `H · ${shorten(name)}`;
  return kind === StateKind.DEEP_HISTORY ? `H* · ${shorten(name)}` : shorten(name);
}

/** A state and those above it, from the inside out. States are listed in the order of their ids. */
export function lineage(chart: Pick<ChartInfo, "states">, id: number): number[] {
  const ids = [];
  for (let state = chart.states[id - 1]; state; state = chart.states[state.parent - 1]) ids.push(state.id);
  return ids;
}

export function diagramOf(
  chart: Pick<ChartInfo, "states" | "edges">,
  collapsed: ReadonlySet<number>,
): Diagram {
  const boxes = new Map<number, Box>();
  /** The box that stands for each state: its own, or that of the collapsed state around it. */
  const boxOf = new Map<number, Box>();
  for (const state of chart.states) {
    const around = boxOf.get(state.parent);
    if (around && collapsed.has(around.id)) {
      around.hidden += 1;
      boxOf.set(state.id, around);
      continue;
    }
    if (around) around.open = true;
    const box = { id: state.id, parent: state.parent, label: boxLabel(state), state, open: false, hidden: 0 };
    boxes.set(state.id, box);
    boxOf.set(state.id, box);
  }

  const arrows: Arrow[] = [];
  for (const edge of chart.edges) {
    const from = boxOf.get(edge.from)?.id ?? ANY;
    for (const target of edge.to.length > 0 ? edge.to : [edge.from]) {
      const to = boxOf.get(target)?.id ?? ANY;
      const inside = from === to && (from !== edge.from || to !== target);
      if (!inside) arrows.push({ key: `${edgeKey(edge)}/${target}`, from, to, label: edgeLabel(edge), edge });
    }
  }
  if (arrows.some(({ from }) => from === ANY)) {
    boxes.set(ANY, { id: ANY, parent: ANY, label: "any state", open: false, hidden: 0 });
  }
  return { boxes: [...boxes.values()], arrows };
}
