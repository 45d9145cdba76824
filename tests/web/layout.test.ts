import { describe, expect, test } from "vitest";
import ELK from "../../web/node_modules/elkjs/lib/elk.bundled.js";
import { arrange } from "../../web/src/graph/arrange";
import { type Diagram, diagramOf, lineage } from "../../web/src/graph/diagram";
import { extend } from "../../web/src/graph/extend";
import { type Layout, overlaps, type Rect } from "../../web/src/graph/geometry";
import { type Chart, chartOf, largeChart } from "./charts";

const PANE = { width: 760, height: 400 };
const PATHS = ["Idle", "Move", "Move/Walk", "Move/Run", "Dead"];
const EDGES = [
  "Idle Go Move/Walk",
  "Move/Walk Sprint Move/Run",
  "Move Stop Idle",
  "Move Reset Move/Walk",
  "Move/Run Trip Move",
  "Idle Wait Idle",
  "* Die Dead",
];

const open = (chart: Chart) => diagramOf(chart, new Set());
const laidOut = (chart: Chart) => arrange(new ELK(), open(chart), PANE);
const grown = ({ x, y, width, height }: Rect) => ({
  x: x - 2,
  y: y - 2,
  width: width + 4,
  height: height + 4,
});
const holds = (outer: Rect, { x, y, width, height }: Rect) =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

/** Children lie inside their parents, other boxes lie apart, and arrows touch both their boxes. */
function expectSound(layout: Layout, chart: Chart, diagram: Diagram = open(chart)) {
  const rect = (id: number) => layout.boxes.get(id) as Rect;
  for (const { id } of diagram.boxes) {
    expect(holds({ x: 0, y: 0, ...layout }, rect(id)), `${id} in the layout`).toBe(true);
    for (const other of diagram.boxes.filter((box) => box.id < id)) {
      const nested = lineage(chart, id).includes(other.id);
      const sound = nested ? holds(rect(other.id), rect(id)) : !overlaps(rect(other.id), rect(id));
      if (!sound) expect.fail(`${id} and ${other.id} are misplaced`);
    }
  }
  for (const { key, from, to } of diagram.arrows) {
    const points = layout.routes.get(key)?.points ?? [];
    const spot = (index: number) => ({
      x: Number.NaN,
      y: Number.NaN,
      ...points.at(index),
      width: 0,
      height: 0,
    });
    expect(holds(grown(rect(from)), spot(0)), `start of ${key}`).toBe(true);
    expect(holds(grown(rect(to)), spot(-1)), `end of ${key}`).toBe(true);
  }
}

describe("a first layout", () => {
  test("holds nested states and edges that cross, loop or start anywhere", async () => {
    const chart = chartOf(PATHS, EDGES);
    expectSound(await laidOut(chart), chart);
  });

  test("of 200 states is sound, and no thin strip", async () => {
    const chart = largeChart();
    const layout = await laidOut(chart);
    expectSound(layout, chart);
    expect(layout.width / layout.height).toBeLessThan(5);
    expect(layout.width / layout.height).toBeGreaterThan(0.5);
  });
});

describe("a chart that grows", () => {
  test("keeps every box and edge in place when it gains top-level states and edges", async () => {
    const before = await laidOut(chartOf(PATHS, EDGES));
    const chart = chartOf(
      [...PATHS, "Swim", "Fly"],
      [...EDGES, "Idle Dive Swim", "Dead Rise Idle", "Fly Flap Fly"],
    );
    const after = extend(before, open(chart));
    expectSound(after, chart);
    for (const [id, rect] of before.boxes) expect(after.boxes.get(id)).toEqual(rect);
    for (const [key, route] of before.routes) expect(after.routes.get(key)).toEqual(route);
  });

  test("makes room inside a parent, and inside a state that was a leaf", async () => {
    let layout = await laidOut(chartOf(PATHS, EDGES));
    const paths = [...PATHS];
    for (const path of [
      "Move/Jump",
      "Move/Crawl",
      "Idle/A very long name indeed",
      "Move/Run/Fast",
      "Dead/Ghost",
    ]) {
      paths.push(path);
      const chart = chartOf(paths, []);
      layout = extend(layout, open(chart));
      expectSound(layout, chart);
    }
  });

  test("has the very same layout when nothing is new", async () => {
    const chart = chartOf(PATHS, EDGES);
    const layout = await laidOut(chart);
    expect(extend(layout, open(chart))).toBe(layout);
  });
});

test("a collapsed state takes over its children's outer edges, and hides the inner ones", () => {
  const { boxes, arrows } = diagramOf(chartOf(PATHS, EDGES), new Set([2]));
  expect(boxes.map(({ label, hidden }) => `${label} ${hidden}`)).toEqual([
    "Idle 0",
    "Move 2",
    "Dead 0",
    "any state 0",
  ]);
  expect(arrows.map(({ from, label, to }) => `${from} ${label} ${to}`)).toEqual([
    "1 Go 2",
    "2 Stop 1",
    "1 Wait 1",
    "0 Die 5",
  ]);
});
