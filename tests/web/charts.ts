// Charts for tests of the graph, written as paths and "from event to" lines.
import { type ChartInfo, StateKind } from "../../web/src/api/schema";

export type Chart = Pick<ChartInfo, "states" | "edges">;

/** Parents must be listed before their children. An edge from "*" starts at any state. */
export function chartOf(paths: string[], edges: string[]): Chart {
  const idOf = (path = "") => paths.indexOf(path) + 1;
  return {
    states: paths.map((path) => ({
      $typeName: "statescope.v1.ChartInfo.State",
      id: idOf(path),
      parent: idOf(path.split("/").slice(0, -1).join("/")),
      name: path.split("/").at(-1) ?? "",
      path,
      kind: StateKind.PLAIN,
      initial: false,
      machines: 0,
    })),
    edges: edges.map((line, index) => {
      const [from, event = "", to] = line.split(" ");
      const $typeName = "statescope.v1.ChartInfo.Edge";
      return {
        $typeName,
        id: index + 1,
        from: idOf(from),
        to: [idOf(to)],
        event,
        timer: "",
        guard: "",
        taken: 0n,
      };
    }),
  };
}

/** 20 groups of 9 leaves: 200 states, with a ring in each group and a ring of the groups. */
export function largeChart(): Chart {
  const groups = Array.from({ length: 20 }, (_, index) => `Phase${index}`);
  const moves = ["Enter", "Aim", "Charge", "Strike", "Recover", "Taunt", "Dodge", "Summon", "Retreat"];
  return chartOf(
    groups.flatMap((group) => [group, ...moves.map((move) => `${group}/${move}`)]),
    groups.flatMap((group, place) => [
      `${group} Advance ${groups[(place + 1) % groups.length]}`,
      ...moves.map((move, index) => `${group}/${move} Next ${group}/${moves[(index + 1) % moves.length]}`),
    ]),
  );
}
