import type { Point } from "../ui/useGestures";
import type { Arrow, Box } from "./diagram";

export interface Rect extends Point {
  width: number;
  height: number;
}

export interface Route {
  /** The corners of the line; for a curve its start, control point and end. */
  points: Point[];
  curved: boolean;
  label: Rect;
}

/** Where everything is, in one space whose origin is the top left corner. */
export interface Layout {
  width: number;
  height: number;
  boxes: Map<number, Rect>;
  routes: Map<string, Route>;
}

export const HEADING_HEIGHT = 32;
export const PADDING = 14;
const CORNER = 10;

/** Close enough for the dashboard's font, and it needs no page to measure in. */
function textWidth(text: string, size: number): number {
  let ems = 0;
  for (const letter of text) {
    if (letter >= "\u2e80") ems += 1.15;
    else
      ems += /[ ijlrtf.,:[\]()1]/.test(letter)
        ? 0.36
        : /[mwMW]/.test(letter)
          ? 0.92
          : /[A-Z]/.test(letter)
            ? 0.7
            : 0.6;
  }
  return Math.ceil(ems * size);
}

export const boxSize = (box: Box) => ({
  width: Math.max(76, textWidth(box.label, 13) + (box.open ? 96 : 36)),
  height: box.state ? 42 : 26,
});

export const labelSize = ({ label }: Arrow) =>
  label ? { width: textWidth(label, 11) + 14, height: 19 } : { width: 0, height: 0 };

export const centre = (rect: Rect): Point => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });

export const overlaps = (one: Rect, other: Rect) =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

export function toward(from: Point, to: Point, length: number): Point {
  const share = length / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

const pair = ({ x, y }: Point) => `${x.toFixed(1)},${y.toFixed(1)}`;

/** A route as SVG path data, with its corners rounded. */
export function pathOf({ points, curved }: Route): string {
  return points
    .map((point, index) => {
      const before = points[index - 1];
      const after = points[index + 1];
      if (!before) return `M${pair(point)}`;
      if (curved) return after ? `Q${pair(point)}` : pair(point);
      if (!after) return `L${pair(point)}`;
      const reach = (other: Point) => Math.hypot(other.x - point.x, other.y - point.y) / 2;
      const radius = Math.min(CORNER, reach(before), reach(after));
      return `L${pair(toward(point, before, radius))} Q${pair(point)} ${pair(toward(point, after, radius))}`;
    })
    .join(" ");
}

/** The arrowhead at a route's end, as SVG path data. */
export function headOf({ points }: Route): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return "";
  const base = toward(tip, before, 8);
  const side = { x: (base.y - tip.y) * 0.48, y: (tip.x - base.x) * 0.48 };
  const corner = (sign: number) => pair({ x: base.x + sign * side.x, y: base.y + sign * side.y });
  return `M${pair(tip)} L${corner(1)} L${corner(-1)} Z`;
}
