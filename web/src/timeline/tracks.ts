// The timeline's rows, from top to bottom.
import type { ChartInfo, Lane, Lane_Plot, Lane_Row, PopulationReply } from "../api/schema";

export const RULER_HEIGHT = 26;
export const LANE_HEIGHT = 28;
const PLOT_HEIGHT = 30;
const POPULATION_HEIGHT = 92;

type Content =
  | { type: "population"; population?: PopulationReply; chart: ChartInfo }
  | { type: "lane"; machine: bigint; lane?: Lane; row?: Lane_Row; first: boolean; chart?: ChartInfo }
  | { type: "plot"; machine: bigint; plot: Lane_Plot };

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
    for (const plot of lane?.plots ?? [])
      add(`${machine}:${plot.name}`, PLOT_HEIGHT, { type: "plot", machine, plot });
  }
  return tracks;
}
