// Lanes as the page holds them. Thousands of small objects take milliseconds to cross from a worker,
// where an array of numbers takes none.
import type * as schema from "./schema";

export type Span = Pick<schema.Lane_Span, "start" | "end" | "state" | "hidden"> & { position: number };
export type Row = { region: string; spans: Float64Array };
export type Lane = Omit<schema.Lane, "rows"> & { rows: Row[] };
export type Lanes = Omit<schema.LanesReply, "lanes"> & { lanes: Lane[] };

const FIELDS = 5;

function packRow({ region, spans }: schema.Lane_Row): Row {
  const packed = new Float64Array(spans.length * FIELDS);
  for (const [index, { start, end, state, hidden, position }] of spans.entries())
    packed.set([start, end, state, hidden, Number(position)], index * FIELDS);
  return { region, spans: packed };
}

export const packLanes = (reply: schema.LanesReply): Lanes => ({
  ...reply,
  lanes: reply.lanes.map((lane) => ({ ...lane, rows: lane.rows.map(packRow) })),
});

/** A row's spans that reach into a stretch of time. */
export function spansOf(row: Row | undefined, within: { start: number; end: number }): Span[] {
  const spans: Span[] = [];
  for (let at = 0; row && at < row.spans.length; at += FIELDS) {
    const field = (offset: number) => row.spans[at + offset] as number;
    if (field(1) < within.start || field(0) > within.end) continue;
    spans.push({ start: field(0), end: field(1), state: field(2), hidden: field(3), position: field(4) });
  }
  return spans;
}
