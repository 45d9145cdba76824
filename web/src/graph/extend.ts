// Fits what a chart has gained into its layout, so that what people have learnt to find stays put.
import type { Point } from "../ui/useGestures";
import { ANY, type Arrow, type Box, type Diagram } from "./diagram";
import {
  boxSize,
  centre,
  HEADING_HEIGHT,
  type Layout,
  labelSize,
  overlaps,
  PADDING,
  type Rect,
  type Route,
  toward,
} from "./geometry";

/** Room for an arrow and a short label between two new boxes. */
const GAP = { x: 70, y: 44 };
const NARROWEST_ROOT = 560;
const BENDS = [22, -22, 60, -60, 100, -100, 150, -150, 210, -210];

/** Opens an empty strip across the whole layout, just before the far side of the `grown` boxes. */
function openStrip(layout: Layout, axis: "x" | "y", at: number, size: number, grown: Set<number>) {
  const length = axis === "x" ? "width" : "height";
  const shift = (point: Point) => {
    if (point[axis] > at) point[axis] += size;
  };
  for (const [id, rect] of layout.boxes) {
    if (rect[axis] > at) rect[axis] += size;
    else if (grown.has(id) && rect[axis] + rect[length] > at) rect[length] += size;
  }
  for (const route of layout.routes.values()) [...route.points, route.label].forEach(shift);
  layout[length] += size;
}

function place(layout: Layout, box: Box, { boxes }: Diagram) {
  const size = boxSize(box);
  const parent = box.parent === ANY ? undefined : layout.boxes.get(box.parent);
  const room = parent ?? { x: 0, y: 0, width: Math.max(layout.width, NARROWEST_ROOT), height: layout.height };
  const siblings = boxes.flatMap(({ id, parent }) => (parent === box.parent && layout.boxes.get(id)) || []);
  const labels = [...layout.routes.values()].map(({ label }) => label);

  const lowest = siblings.reduce<Rect | undefined>(
    (low, rect) => (!low || rect.y >= low.y ? rect : low),
    undefined,
  );
  const beside = lowest && { x: lowest.x + lowest.width + GAP.x, y: lowest.y, ...size };
  const fits = (rect: Rect) =>
    rect.x + rect.width + PADDING <= room.x + room.width &&
    rect.y + rect.height + PADDING <= room.y + room.height &&
    ![...siblings, ...labels].some((other) => overlaps(rect, other));
  if (beside && fits(beside)) return void layout.boxes.set(box.id, beside);

  const bottom = room.y + room.height;
  const top = lowest ? bottom - PADDING + GAP.y : room.y + (parent ? HEADING_HEIGHT + 6 : PADDING);
  const rect = { x: room.x + PADDING, y: top, ...size };
  if (parent) {
    const groups = new Set(boxes.filter(({ open }) => open).map(({ id }) => id));
    const wider = size.width + 2 * PADDING - parent.width;
    if (wider > 0) openStrip(layout, "x", parent.x + parent.width - 1, wider, groups);
    openStrip(layout, "y", bottom - 1, Math.max(0, top + size.height + PADDING - bottom), groups);
  }
  layout.boxes.set(box.id, rect);
}

/** Where the line from a box's centre to a point leaves the box. */
function exit(rect: Rect, to: Point): Point {
  const from = centre(rect);
  const share = Math.min(
    rect.width / 2 / Math.abs(to.x - from.x),
    rect.height / 2 / Math.abs(to.y - from.y),
    1,
  );
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function curve(arrow: Arrow, from: Rect, to: Rect, bend: number): { route: Route; samples: Rect[] } {
  const [start, end] = [centre(from), centre(to)];
  const middle = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 };
  const control = toward(middle, { x: middle.x + end.y - start.y, y: middle.y + start.x - end.x }, bend * 2);
  const lift = { x: start.x, y: from.y - Math.abs(bend) * 2 };
  const [first, pull, last] =
    from === to
      ? [{ x: start.x - 18, y: from.y }, lift, { x: start.x + 18, y: from.y }]
      : [exit(from, control), control, exit(to, control)];
  const along = (t: number, size = { width: 8, height: 8 }): Rect => {
    const on = (axis: "x" | "y") =>
      (1 - t) ** 2 * first[axis] + 2 * t * (1 - t) * pull[axis] + t ** 2 * last[axis];
    return { x: on("x") - size.width / 2, y: on("y") - size.height / 2, ...size };
  };
  return {
    route: { points: [first, pull, last], curved: true, label: along(0.5, labelSize(arrow)) },
    samples: [0.15, 0.27, 0.39, 0.5, 0.61, 0.73, 0.85].map((t) => along(t)),
  };
}

/** The gentlest curve that runs into the fewest boxes and labels. */
function route(layout: Layout, arrow: Arrow, { boxes }: Diagram): Route | undefined {
  const from = layout.boxes.get(arrow.from);
  const to = layout.boxes.get(arrow.to);
  if (!from || !to) return undefined;
  const leaves = boxes.flatMap(({ id, open }) => (!open && layout.boxes.get(id)) || []);
  const obstacles = leaves.filter((rect) => rect !== from && rect !== to);
  const taken = [...leaves, ...[...layout.routes.values()].map(({ label }) => label)];
  let best: { route: Route; hits: number } | undefined;
  for (const bend of BENDS) {
    const { route, samples } = curve(arrow, from, to, bend);
    const hits =
      samples.filter((sample) => obstacles.some((rect) => overlaps(sample, rect))).length +
      2 * taken.filter((rect) => overlaps(route.label, rect)).length;
    if (!best || hits < best.hits) best = { route, hits };
    if (hits === 0) break;
  }
  return best?.route;
}

/** Returns the same layout if nothing is new. Old boxes move only to let a parent grow. */
export function extend(before: Layout, diagram: Diagram): Layout {
  const boxes = diagram.boxes.filter(({ id }) => !before.boxes.has(id));
  const arrows = diagram.arrows.filter(({ key }) => !before.routes.has(key));
  if (boxes.length + arrows.length === 0) return before;
  const layout = structuredClone(before);
  const cover = (rect: Rect | undefined) => {
    if (!rect) return;
    layout.width = Math.max(layout.width, rect.x + rect.width + PADDING);
    layout.height = Math.max(layout.height, rect.y + rect.height + PADDING);
  };
  for (const box of boxes) {
    place(layout, box, diagram);
    cover(layout.boxes.get(box.id));
  }
  for (const arrow of arrows) {
    const found = route(layout, arrow, diagram);
    if (found) layout.routes.set(arrow.key, found);
    cover(found?.label);
  }
  return layout;
}
