// A diagram's first layout, by ELK.
import type { ELK, ElkExtendedEdge, ElkNode, ElkShape, LayoutOptions } from "elkjs/lib/elk-api";
import type { Size } from "../ui/useSize";
import { ANY, type Diagram } from "./diagram";
import { extend } from "./extend";
import { boxSize, HEADING_HEIGHT, type Layout, labelSize, PADDING, type Rect } from "./geometry";

const ROOT = -1;
/** Above this many boxes, only the first two styles are tried. */
const MOST_BOXES_TO_COMPARE = 60;

const STYLES: LayoutOptions[] = [
  { "elk.direction": "RIGHT" },
  { "elk.direction": "RIGHT", "elk.layered.wrapping.strategy": "MULTI_EDGE" },
  { "elk.direction": "DOWN" },
  { "elk.direction": "RIGHT", "elk.layered.cycleBreaking.strategy": "GREEDY" },
];

const SPACING: LayoutOptions = {
  "elk.algorithm": "layered",
  "elk.json.shapeCoords": "ROOT",
  "elk.json.edgeCoords": "ROOT",
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
  "elk.layered.spacing.nodeNodeBetweenLayers": "16",
  "elk.layered.spacing.edgeNodeBetweenLayers": "16",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "8",
  "elk.spacing.nodeNode": "26",
  "elk.spacing.edgeNode": "16",
  "elk.spacing.edgeEdge": "10",
  "elk.spacing.nodeSelfLoop": "16",
  "elk.spacing.componentComponent": "22",
};

/** A label has a layer of its own, which makes its arrow long enough without further room. */
const LABELLED_SPACING: LayoutOptions = {
  "elk.layered.spacing.nodeNodeBetweenLayers": "9",
  "elk.layered.spacing.edgeNodeBetweenLayers": "12",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "6",
};

function toElk({ boxes, arrows }: Diagram, style: LayoutOptions): ElkNode {
  const labelled = arrows.every(({ label }) => label !== "");
  const group = (id: string, top: number): ElkNode => ({
    id,
    children: [],
    edges: [],
    layoutOptions: {
      ...SPACING,
      ...(labelled && LABELLED_SPACING),
      ...style,
      "elk.hierarchyHandling": "SEPARATE_CHILDREN",
      "elk.padding": `[top=${top},left=${PADDING},bottom=${PADDING},right=${PADDING}]`,
    },
  });
  const nodes = new Map([[ROOT, group("root", PADDING)]]);
  /** The groups around each box, from the outside in. */
  const around = new Map<number, number[]>();
  for (const box of boxes) {
    const parent = box.parent === ANY ? ROOT : box.parent;
    const size = boxSize(box);
    const node = box.open ? group(`${box.id}`, HEADING_HEIGHT + 6) : { id: `${box.id}`, ...size };
    if (node.layoutOptions) {
      node.layoutOptions["elk.nodeSize.constraints"] = "MINIMUM_SIZE";
      node.layoutOptions["elk.nodeSize.minimum"] = `(${size.width},${size.height})`;
    }
    nodes.set(box.id, node);
    nodes.get(parent)?.children?.push(node);
    around.set(box.id, [...(around.get(parent) ?? []), parent]);
  }

  for (const arrow of arrows) {
    const from = around.get(arrow.from) ?? [];
    const to = around.get(arrow.to) ?? [];
    const shared = from.filter((id) => to.includes(id));
    const holder = shared.at(-1) ?? ROOT;
    const crossed = [...from, ...to].filter((id) => !shared.includes(id));
    // Groups that an edge crosses are laid out as one. The rest are packed, which is more compact.
    for (const id of crossed.length > 0 ? [holder, ...crossed] : []) {
      Object.assign(nodes.get(id)?.layoutOptions ?? {}, {
        "elk.hierarchyHandling": "INCLUDE_CHILDREN",
        "elk.layered.wrapping.strategy": "OFF",
      });
    }
    const label = {
      text: arrow.label,
      ...labelSize(arrow),
      layoutOptions: { "elk.edgeLabels.inline": "true" },
    };
    nodes.get(holder)?.edges?.push({
      id: `edge ${arrow.key}`,
      sources: [`${arrow.from}`],
      targets: [`${arrow.to}`],
      labels: arrow.label ? [label] : [],
    });
  }
  return nodes.get(ROOT) as ElkNode;
}

const rectOf = ({ x = 0, y = 0, width = 0, height = 0 }: Omit<ElkShape, "id"> = {}): Rect => ({
  x,
  y,
  width,
  height,
});

function fromElk(root: ElkNode): Layout {
  const layout: Layout = {
    width: root.width ?? 0,
    height: root.height ?? 0,
    boxes: new Map(),
    routes: new Map(),
  };
  const addRoute = ({ id, sections = [], labels }: ElkExtendedEdge) => {
    const points = sections.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
    if (points.length > 0)
      layout.routes.set(id.slice("edge ".length), { points, curved: false, label: rectOf(labels?.[0]) });
  };
  const visit = (node: ElkNode) => {
    if (node !== root) layout.boxes.set(Number(node.id), rectOf(node));
    node.edges?.forEach(addRoute);
    node.children?.forEach(visit);
  };
  visit(root);
  return layout;
}

/**
 * Lays the diagram out in a few styles, and keeps the one that fills the pane best. Whatever ELK
 * fails to place is added as if the chart had just gained it.
 */
export async function arrange(elk: Pick<ELK, "layout">, diagram: Diagram, pane: Size): Promise<Layout> {
  const aspect = { "elk.aspectRatio": `${pane.width / pane.height}` };
  const scale = ({ width, height }: Layout) => Math.min(pane.width / width, pane.height / height, 1);
  const styles = diagram.boxes.length > MOST_BOXES_TO_COMPARE ? STYLES.slice(0, 2) : STYLES;
  const attempts = await Promise.allSettled(
    styles.map((style) => elk.layout(toElk(diagram, { ...style, ...aspect }))),
  );
  const layouts = attempts.flatMap((attempt) =>
    attempt.status === "fulfilled" ? [fromElk(attempt.value)] : [],
  );
  // Wrapping can leave an edge without a route, so it must be clearly better to win.
  const worth = (layout: Layout) => scale(layout) * (layout.routes.size < diagram.arrows.length ? 0.7 : 1);
  const [best] = layouts.sort((one, other) => worth(other) - worth(one));
  return extend(best ?? { width: 0, height: 0, boxes: new Map(), routes: new Map() }, diagram);
}
