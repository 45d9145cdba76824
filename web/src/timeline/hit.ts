import { spansOf } from "../api/lanes";
import { Kind } from "../api/schema";
import type { Point } from "../ui/useGestures";
import { formatCount, formatDuration, formatNumber, formatTime, plural } from "../view/format";
import { MARKS, type Scene, SLIVER, timeAt, xOf } from "./scene";
import { RULER_HEIGHT, type Track } from "./tracks";

/** What lies under the pointer. */
export interface Hit {
  time: number;
  text: string;
  machine?: bigint;
  /** Set for something that is a record: a mark, or the start of a span. */
  record?: { position: bigint; kind: Kind };
}

const REACH = 6;

function nearest<T>(items: T[], xOfItem: (item: T) => number, x: number): T | undefined {
  const away = (item: T) => Math.abs(xOfItem(item) - x);
  return items.filter((item) => away(item) <= REACH).sort((one, other) => away(one) - away(other))[0];
}

function hitLane(scene: Scene, track: Extract<Track, { type: "lane" }>, x: number, y: number): Partial<Hit> {
  const marks = track.first && y < track.height / 2 ? (track.lane?.marks ?? []) : [];
  const mark = nearest(marks, ({ time }) => xOf(scene, time), x);
  if (mark) {
    const text = `${plural(mark.count, MARKS[mark.kind]?.name ?? "record")} at ${formatTime(mark.time)}`;
    return { time: mark.time, text, record: mark };
  }
  const spans = spansOf(track.row, scene.window);
  const slivers = spans.filter(({ start, end }) => xOf(scene, end) - xOf(scene, start) < SLIVER);
  const middle = ({ start }: { start: number }) => xOf(scene, start) + SLIVER / 2;
  const entered = nearest(slivers, middle, x) ?? nearest(spans, middle, x);
  const time = timeAt(scene, x);
  const span = entered ?? spans.find(({ start, end }) => start <= time && time <= end);
  if (!span) return {};
  const others = span.hidden > 0 ? `, with ${plural(span.hidden, "stay")} too short to draw` : "";
  const text = `${track.chart?.states[span.state - 1]?.path}: ${formatDuration(span.end - span.start)} from ${formatTime(span.start)}${others}`;
  return entered
    ? { time: span.start, text, record: { position: BigInt(span.position), kind: Kind.TRANSITION } }
    : { text };
}

export function hitAt(scene: Scene, { x, y }: Point): Hit {
  const time = timeAt(scene, x);
  if (y < RULER_HEIGHT) {
    const bookmark = nearest(scene.bookmarks, (mark) => xOf(scene, mark.time) + REACH / 2, x);
    return bookmark ? { time: bookmark.time, text: bookmark.text } : { time, text: "" };
  }
  const gap = scene.gaps.find(({ start, end }) => xOf(scene, start) <= x && x <= xOf(scene, end) + SLIVER);
  if (gap) return { time, text: `Gap: ${plural(gap.records, "record")} missing` };
  const down = y - RULER_HEIGHT + scene.scroll;
  const track = scene.tracks.find(({ top, height }) => down >= top && down < top + height);
  const before = (times: number[]) =>
    time > scene.latest ? -1 : times.findLastIndex((other) => other <= time);
  switch (track?.type) {
    case "lane":
      return { time, text: "", machine: track.machine, ...hitLane(scene, track, x, down - track.top) };
    case "plot": {
      const value = track.plot.lasts[before(track.plot.times)];
      return {
        time,
        machine: track.machine,
        text: value === undefined ? "" : `${track.plot.name} = ${formatNumber(value)}`,
      };
    }
    case "population": {
      const index = before(track.population?.times ?? []);
      const lines = track.population?.series.flatMap(({ path, machines }) =>
        machines[index] ? [`${path}: ${formatCount(machines[index])}`] : [],
      );
      return { time, text: lines?.slice(0, 12).reverse().join("\n") ?? "" };
    }
    default:
      return { time, text: "" };
  }
}
