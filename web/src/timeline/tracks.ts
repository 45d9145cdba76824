// The timeline's rows, from top to bottom.
import type { Lane, Row } from "../api/lanes";
import type { ChartInfo, Lane_Plot, PopulationReply } from "../api/schema";

export const RULER_HEIGHT = 26;
export const LANE_HEIGHT = 28;
const PLOT_HEIGHT = 30;
/** For a value that does not change in the stretch on show. */
const FLAT_PLOT_HEIGHT = 16;
const POPULATION_HEIGHT = 92;

type Content =
  | { type: "population"; population?: PopulationReply; chart: ChartInfo }
  | { type: "lane"; machine: bigint; lane?: Lane; row?: Row; first: boolean; chart?: ChartInfo }
  | { type: "plot"; machine: bigint; plot: Lane_Plot; low: number; high: number };

export type Track = Content & { key: string; top: number; height: number };

export interface Sources {
  charts: ChartInfo[];
  /** The chart whose population is plotted on top, if any. */
  crowd?: ChartInfo;
  population?: PopulationReply;
  /** In order. One whose lane has not been fetched still keeps its place. */
  machines: bigint[];
  lanes: ReadonlyMap<bigint, Lane>;
}

export function tracksOf({ charts, crowd, population, machines, lanes }: Sources): Track[] {
  const tracks: Track[] = [];
  let top = 0;
  const add = (key: string, height: number, content: Content) => {
    tracks.push({ ...content, key, top, height });
    top += height;
  };
  if (crowd) add("population", POPULATION_HEIGHT, { type: "population", population, chart: crowd });
  for (const machine of machines) {
    const lane = lanes.get(machine);
    const chart = charts.find(({ id }) => id === lane?.chartId);
    const rows = lane?.rows.length ? lane.rows : [undefined];
    for (const [index, row] of rows.entries()) {
      add(`${machine}/${index}`, LANE_HEIGHT, {
        type: "lane",
        machine,
        lane,
        row,
        first: index === 0,
        chart,
      });
    }
    for (const plot of lane?.plots ?? []) {
      const low = Math.min(...plot.lows.filter(Number.isFinite));
      const high = Math.max(...plot.highs.filter(Number.isFinite));
      const height = low < high ? PLOT_HEIGHT : FLAT_PLOT_HEIGHT;
      add(`${machine}:${plot.name}`, height, { type: "plot", machine, plot, low, high });
    }
  }
  return tracks;
}
