import { spansOf } from "../api/lanes";
import type { Lane_Mark } from "../api/schema";
import { INK, stateColour } from "../view/colours";
import { formatCompact, formatTime } from "../view/format";
import { MARKS, type Scene, SLIVER, timeAt, xOf } from "./scene";
import { RULER_HEIGHT, type Track } from "./tracks";
import { ticks } from "./window";

export const TONES = ["panel", "line", "muted", "text", "accent", "warn", "bad", "chosen"] as const;
export type Tones = Record<(typeof TONES)[number], string>;

type Pen = CanvasRenderingContext2D;
type TrackOf<T> = Extract<Track, { type: T }>;

const FONT = '550 11px "Inter Variable", system-ui, sans-serif';
const SHAPES = new Map(Object.entries(MARKS).map(([kind, { path }]) => [Number(kind), new Path2D(path)]));

/** Writes as much of the text as fits. */
function write(pen: Pen, text: string, x: number, y: number, room: number) {
  if (room < 24) return;
  const width = pen.measureText(text).width;
  const letters = [...text];
  pen.fillText(
    width <= room ? text : `${letters.slice(0, (letters.length * room) / width - 1.5).join("")}…`,
    x,
    y,
  );
}

function paintMarks(pen: Pen, scene: Scene, tones: Tones, marks: Lane_Mark[]) {
  const lastX = new Map<number, number>();
  pen.strokeStyle = tones.panel;
  pen.lineWidth = 2.5;
  for (const { time, kind } of marks) {
    const x = xOf(scene, time);
    const shape = SHAPES.get(kind);
    if (!shape || x < -5 || x > scene.width + 5 || x - (lastX.get(kind) ?? -Infinity) < 6) continue;
    lastX.set(kind, x);
    pen.fillStyle = tones[MARKS[kind]?.tone ?? "muted"];
    pen.translate(x, 6);
    pen.stroke(shape);
    pen.fill(shape);
    pen.translate(-x, -6);
  }
}

function paintLane(
  pen: Pen,
  scene: Scene,
  tones: Tones,
  { row, lane, first, chart, height }: TrackOf<"lane">,
) {
  const [top, tall] = [7, height - 10];
  const colours = chart?.states.map(stateColour) ?? [];
  const underlined: [left: number, width: number][] = [];
  let taken = -Infinity;
  for (const span of spansOf(row, scene.window)) {
    const state = chart?.states[span.state - 1];
    const [from, to] = [xOf(scene, span.start), xOf(scene, span.end)];
    if (!state) continue;
    // A sliver pushes the next span aside, but a run of them never drifts from its time.
    const left = Math.max(Math.round(from), Math.min(taken, Math.round(from) + SLIVER), -4);
    taken = Math.min(Math.max(Math.round(to), left + SLIVER), scene.width + 4);
    const width = taken - left;
    pen.fillStyle = colours[span.state - 1] as string;
    if (width < 8) pen.fillRect(left, top, width, tall);
    else {
      pen.beginPath();
      pen.roundRect(left, top, width - 1, tall, 3);
      pen.fill();
      pen.fillStyle = INK;
      write(pen, state.name, Math.max(left, 0) + 5, top + tall / 2 + 0.5, taken - Math.max(left, 0) - 9);
    }
    if (span.hidden > 0) {
      const last = underlined.at(-1);
      const length = Math.min(width, 2 * SLIVER);
      if (last && last[0] + last[1] >= left) last[1] = left + length - last[0];
      else underlined.push([left, length]);
    }
    if (span.position === scene.position) {
      pen.strokeStyle = tones.text;
      pen.lineWidth = 2;
      pen.strokeRect(left, top, width - 1, tall);
    }
  }
  pen.fillStyle = tones.muted;
  for (const [left, width] of underlined) pen.fillRect(left, top + tall, width, 2);
  if (first && lane) paintMarks(pen, scene, tones, lane.marks);
}

function paintPlot(pen: Pen, scene: Scene, tones: Tones, { plot, low, high, height }: TrackOf<"plot">) {
  const yOf = (value = 0) =>
    high > low ? height - 4 - ((value - low) / (high - low)) * (height - 8) : height / 2;
  pen.beginPath();
  for (const [index, time] of plot.times.entries()) {
    const x = xOf(scene, time);
    pen.lineTo(x, yOf(plot.lows[index]));
    pen.lineTo(x, yOf(plot.highs[index]));
    pen.lineTo(x, yOf(plot.lasts[index]));
    pen.lineTo(xOf(scene, plot.times[index + 1] ?? scene.latest), yOf(plot.lasts[index]));
  }
  pen.strokeStyle = tones.accent;
  pen.lineWidth = 1.25;
  pen.lineJoin = "bevel";
  pen.stroke();
}

function paintPopulation(
  pen: Pen,
  scene: Scene,
  tones: Tones,
  { population, chart, height }: TrackOf<"population">,
) {
  if (!population) return;
  const { times, series } = population;
  const totals = times.map((_, index) =>
    series.reduce((sum, { machines }) => sum + (machines[index] ?? 0), 0),
  );
  const most = Math.max(1, ...totals);
  const edges = times.map((time) => Math.round(xOf(scene, time)));
  const end = Math.min(xOf(scene, scene.latest), (edges.at(-1) ?? 0) + 24);
  const first = Math.max(
    0,
    edges.findLastIndex((edge) => edge <= 0),
  );
  const last = edges.findLastIndex((edge) => edge <= scene.width);
  const floors = times.map(() => height - 4);
  for (const { state, machines } of series) {
    pen.fillStyle = stateColour(chart.states[state - 1] ?? { id: state, name: "" });
    // Neighbours of one height are drawn as one bar.
    let bar = { left: 0, top: 0, bottom: 0 };
    const close = (right: number) => pen.fillRect(bar.left, bar.top, right - bar.left, bar.bottom - bar.top);
    for (let index = first; index <= last; index++) {
      const floor = floors[index] ?? 0;
      const ceiling = floor - ((machines[index] ?? 0) / most) * (height - 10);
      floors[index] = ceiling;
      const [left, top, bottom] = [edges[index] ?? 0, Math.round(ceiling), Math.round(floor)];
      if (top === bar.top && bottom === bar.bottom) continue;
      close(left);
      bar = { left, top, bottom };
    }
    close(edges[last + 1] ?? end);
  }
  const label = formatCompact(most);
  pen.fillStyle = tones.panel;
  pen.fillRect(0, 6, pen.measureText(label).width + 8, 15);
  pen.fillStyle = tones.muted;
  pen.fillText(label, 4, 14);
}

function paintGaps(pen: Pen, scene: Scene, tones: Tones) {
  for (const gap of scene.gaps) {
    const left = Math.max(xOf(scene, gap.start), -SLIVER);
    const width = Math.max(Math.min(xOf(scene, gap.end), scene.width) - left, SLIVER);
    pen.save();
    pen.beginPath();
    pen.rect(left, RULER_HEIGHT, width, scene.height);
    pen.fillStyle = tones.panel;
    pen.fill();
    pen.clip();
    pen.beginPath();
    for (let x = left - scene.height; x < left + width; x += 9) {
      pen.moveTo(x, scene.height);
      pen.lineTo(x + scene.height, 0);
    }
    pen.strokeStyle = tones.bad;
    pen.lineWidth = 1;
    pen.globalAlpha = width > 12 ? 0.35 : 1;
    pen.stroke();
    pen.globalAlpha = 1;
    pen.fillStyle = tones.text;
    write(
      pen,
      `gap: ${formatCompact(gap.records)} records`,
      Math.max(left, 0) + 6,
      RULER_HEIGHT + 14,
      width - 10,
    );
    pen.restore();
  }
}

function paintFlag(
  pen: Pen,
  scene: Scene,
  x: number,
  text: string,
  fill: string,
  tones: Tones,
  room: number,
) {
  const width = Math.min(pen.measureText(text).width + 10, Math.max(room, 6));
  const left = x + width > scene.width ? x - width : x;
  pen.fillStyle = fill;
  pen.globalAlpha = fill === tones.accent ? 1 : 0.35;
  pen.fillRect(x - 0.75, 4, 1.5, scene.height);
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.roundRect(left, 4, width, 17, 3);
  pen.fill();
  pen.fillStyle = tones.panel;
  write(pen, text, left + 5, 13, width - 9);
}

export function paint(pen: Pen, scene: Scene, tones: Tones) {
  pen.font = FONT;
  pen.textBaseline = "middle";
  pen.fillStyle = tones.panel;
  pen.fillRect(0, 0, scene.width, scene.height);
  const { times, decimals } = ticks(scene.window, scene.width / 80);
  pen.fillStyle = tones.line;
  for (const time of times) pen.fillRect(Math.round(xOf(scene, time)), 0, 1, scene.height);

  for (const track of scene.tracks) {
    const top = RULER_HEIGHT + track.top - scene.scroll;
    if (top + track.height < RULER_HEIGHT || top > scene.height) continue;
    pen.translate(0, top);
    if (track.type !== "population" && track.machine === scene.machine) {
      pen.fillStyle = tones.chosen;
      pen.fillRect(0, 0, scene.width, track.height);
    }
    if (track.type === "lane") paintLane(pen, scene, tones, track);
    else if (track.type === "plot") paintPlot(pen, scene, tones, track);
    else paintPopulation(pen, scene, tones, track);
    pen.translate(0, -top);
  }
  paintGaps(pen, scene, tones);

  pen.fillStyle = tones.panel;
  pen.fillRect(0, 0, scene.width, RULER_HEIGHT);
  pen.fillStyle = tones.line;
  pen.fillRect(0, RULER_HEIGHT - 1, scene.width, 1);
  for (const time of times) pen.fillRect(Math.round(xOf(scene, time)), 8, 1, RULER_HEIGHT - 8);
  pen.fillStyle = tones.muted;
  for (const time of times) pen.fillText(formatTime(time, decimals), xOf(scene, time) + 5, 13);

  let free = timeAt(scene, -1);
  for (const [index, { time, text }] of scene.bookmarks.entries()) {
    if (time < free || time > scene.window.end) continue;
    const x = xOf(scene, time);
    free = timeAt(scene, x + 4);
    const room = xOf(scene, scene.bookmarks[index + 1]?.time ?? Infinity) - x - 2;
    paintFlag(pen, scene, x, text, tones.muted, tones, Math.min(room, 140));
  }
  const cursor = scene.cursor ?? scene.latest;
  paintFlag(pen, scene, xOf(scene, cursor), formatTime(cursor), tones.accent, tones, Infinity);
}
