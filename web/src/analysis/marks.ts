// Coverage as classes for the graph's shapes.
import type { ChartCoverage_Edge, ChartInfo, ChartInfo_Edge } from "../api/schema";
import { coverageFeed } from "../view/feeds";
import { useStore } from "../view/store";

/** The refusals of an eventless edge's guard are not recorded, so they are never missed. */
export const neverRefused = ({ guard, refused, event, after }: ChartCoverage_Edge) =>
  guard !== "" && !refused && (event !== "" || after !== undefined);

/** Each gives nothing unless coverage is on show. Recordings differ in their ids, so names are matched. */
export function useCoverageMarks(chart: ChartInfo) {
  const covered = useStore(coverageFeed, ({ data }) =>
    data?.charts.find((each) => each.chart === chart.name),
  );
  const entered = new Map(covered?.states.map((state) => [state.path, state.entered]));
  const pathOf = (id: number) => chart.states[id - 1]?.path ?? "";
  const keyOf = (from: string, to: string[], edge: Pick<ChartInfo_Edge, "event" | "guard" | "after">) =>
    JSON.stringify([from, to, edge.event, edge.guard, edge.after !== undefined]);
  const edges = new Map(covered?.edges.toReversed().map((edge) => [keyOf(edge.from, edge.to, edge), edge]));
  return {
    ofState(path = "") {
      const count = entered.get(path);
      return count === undefined ? undefined : count ? "covered" : "missed";
    },
    ofEdge(edge: ChartInfo_Edge) {
      const found = covered && edges.get(keyOf(pathOf(edge.from), edge.to.map(pathOf), edge));
      if (!found) return undefined;
      if (!found.taken) return "missed";
      return neverRefused(found) ? "partly" : "covered";
    },
  };
}
