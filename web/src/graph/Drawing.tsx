import { useCoverageMarks } from "../analysis/marks";
import { type ChartInfo, StateKind } from "../api/schema";
import { breakpointsFeed, lastEntry, whyFeed } from "../view/feeds";
import { useStore } from "../view/store";
import { ANY, type Arrow, type Diagram, edgeKey, edgeLabel } from "./diagram";
import type { Layout } from "./geometry";
import { BoxShape, LabelShape, Landmark, LineShape, type Pick } from "./Shapes";

interface Props {
  diagram: Diagram;
  layout: Layout;
  /** The chart at the moment on show, which may lack the diagram's later states and edges. */
  chart: ChartInfo;
  /** The selected machine's active states, at every level. Absent for a whole chart. */
  active?: ReadonlySet<number>;
  pickBox: Pick<number>;
  pickArrow: Pick<string>;
}

export function Drawing({ diagram, layout, chart, active, pickBox, pickArrow }: Props) {
  useStore(whyFeed, (why) => lastEntry(why)?.position);
  const last = active && lastEntry(whyFeed.get());
  const breakpoints = useStore(breakpointsFeed, ({ data }) => data?.breakpoints) ?? [];
  const breaking = new Set(
    breakpoints.flatMap(({ match }) =>
      match && (!match.chart || match.chart === chart.name)
        ? [match.enters, match.exits].map((path) => path.toLowerCase())
        : [],
    ),
  );
  const marks = useCoverageMarks(chart);
  const stateOf = (id: number) => chart.states[id - 1];
  const pathOf = (id: number | undefined) => stateOf(id ?? ANY)?.path ?? "";
  const edges = new Map(chart.edges.map((edge) => [edgeKey(edge), edge]));
  const busiest = chart.edges.reduce((most, { taken }) => Math.max(most, Number(taken)), 1);

  const wasLast = ({ edge }: Arrow) =>
    last?.edge
      ? last.edge === edge.id
      : edge.id === 0 &&
        last?.from === pathOf(edge.from) &&
        last.to === pathOf(edge.to[0]) &&
        last.event === edge.event;
  const arrows = diagram.arrows.flatMap((arrow) => {
    const edge = edges.get(edgeKey(arrow.edge));
    const route = layout.routes.get(arrow.key);
    const ready = active !== undefined && (arrow.edge.from === ANY || active.has(arrow.edge.from));
    return edge && route ? [{ arrow, edge, route, ready }] : [];
  });

  const boxes = (open: boolean) =>
    diagram.boxes.map((box) => {
      const rect = layout.boxes.get(box.id);
      const state = stateOf(box.id);
      if (!rect || box.open !== open || (box.state && !state)) return null;
      const machines = active ? undefined : state?.machines;
      return (
        <g key={box.id} className={marks.ofState(state?.path)}>
          <BoxShape
            box={box}
            rect={rect}
            active={active?.has(box.id) ?? false}
            region={stateOf(box.parent)?.kind === StateKind.PARALLEL}
            breaks={[state?.path, state?.name].some((name) => name && breaking.has(name.toLowerCase()))}
            machines={machines}
            share={machines && machines / chart.machines}
            pick={pickBox}
          />
        </g>
      );
    });

  return (
    <>
      {boxes(true)}
      {arrows.map(({ arrow, edge, route, ready }) => (
        <g key={arrow.key} className={marks.ofEdge(edge)}>
          <LineShape
            route={route}
            observed={edge.id === 0}
            ready={ready}
            weight={active ? 1.4 : Math.round(4 + (14 * Number(edge.taken)) / busiest) / 4}
            taken={wasLast(arrow) ? last?.position : undefined}
          />
        </g>
      ))}
      {arrows.map(({ arrow, edge, route, ready }) => (
        <g key={arrow.key} className={marks.ofEdge(edge)}>
          <LabelShape
            arrow={arrow.key}
            route={route}
            text={edgeLabel(edge)}
            description={`Edge ${edgeLabel(edge)} from ${pathOf(edge.from) || "any state"} to ${edge.to.map(pathOf).join(" and ") || "itself"}`}
            ready={ready}
            traffic={active ? undefined : edge.taken}
            source={ready && edge.after !== undefined ? stateOf(edge.from) : undefined}
            length={edge.after}
            pick={pickArrow}
          />
        </g>
      ))}
      {boxes(false)}
      {diagram.boxes.map(({ id, parent, open, label }) => {
        const rect = open && parent === ANY && stateOf(id) && layout.boxes.get(id);
        return rect && <Landmark key={id} rect={rect} text={label} active={active?.has(id)} />;
      })}
    </>
  );
}
