import { useRef, useState, useSyncExternalStore } from "react";
import type { Lane } from "../api/lanes";
import { Pace, useQuery } from "../api/useQuery";
import { Problem } from "../ui/parts";
import { useSize } from "../ui/useSize";
import { currentWindow, onWindowMove, selectMachine } from "../view/actions";
import { leafName, stateColour } from "../view/colours";
import {
  chartsFeed,
  listedMachines,
  recordingFeed,
  useChart,
  useListPace,
  useMachine,
  useRecordingId,
} from "../view/feeds";
import { formatCompact } from "../view/format";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";
import { Canvas } from "./Canvas";
import { Transport } from "./Transport";
import { LANE_HEIGHT, type Track, tracksOf } from "./tracks";
import { queryRange } from "./window";

/** One of the server's pixels is this many of the screen's: finer stripes cannot be told apart. */
const GRAIN = 3;

/** The range to ask for, and whether the recording has yet to fill it. */
function useRange(width: number): ReturnType<typeof queryRange> & { growing: boolean } {
  const read = () => {
    const asked = queryRange(currentWindow(), width / GRAIN);
    const { data } = recordingFeed.get();
    return JSON.stringify({
      ...asked,
      growing: data?.ended === undefined && (data?.time ?? 0) <= asked.range.end,
    });
  };
  return JSON.parse(useSyncExternalStore(onWindowMove, read));
}

function Label({ track, selected }: { track: Track; selected: boolean }) {
  const style = { height: track.height };
  if (track.type === "population") {
    return (
      <div className="track population" style={style}>
        {track.population?.series.toReversed().map(({ state, path }) => (
          <small key={state} title={path}>
            <i className="dot" style={{ background: stateColour({ id: state, name: leafName(path) }) }} />
            <span className="name">{leafName(path)}</span>
          </small>
        ))}
      </div>
    );
  }
  const className = selected ? "track selected" : "track";
  if (track.type === "plot") {
    const { low, high } = track;
    return (
      <div className={`${className} inner`} style={style}>
        <span className="name" title={track.plot.name}>
          {track.plot.name}
        </span>
        {low <= high && (
          <span className="scale">
            <span>{formatCompact(high)}</span>
            {low < high && <span>{formatCompact(low)}</span>}
          </span>
        )}
      </div>
    );
  }
  const region = leafName(track.row?.region ?? "");
  return (
    <button
      type="button"
      className={track.first ? className : `${className} inner`}
      style={style}
      onClick={() => selectMachine(track.machine)}
    >
      <span className="name">
        {track.first ? (track.lane?.machine ?? `#${track.machine}`) : region || "also"}
      </span>
      {track.first && region && <small className="name">{region}</small>}
    </button>
  );
}

export function Timeline() {
  const recording = useRecordingId();
  const gutter = useRef<HTMLDivElement>(null);
  const body = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(body);
  const [scroll, setScroll] = useState(0);
  const { growing, ...range } = useRange(width);
  const paced = (pace: number) => (growing ? pace : undefined);
  const ready = useStore(recordingFeed, ({ data }) => data !== undefined) && width > 0;

  const charts = useStore(chartsFeed, ({ data }) => data?.charts) ?? [];
  const { latest: chart } = useChart();
  const crowd = useView("chart") === undefined ? undefined : chart;
  // A machine that has ended by the cursor's moment keeps its lane.
  const named = useView("machine")?.match(/^#(\d{1,18})$/)?.[1];
  const machine = useMachine(({ id }) => id) ?? (named ? BigInt(named) : undefined);
  const listed = useStore(listedMachines).split(",").filter(Boolean).map(BigInt);
  const machines = [...new Set(machine === undefined ? listed : [machine, ...listed])];

  // Only lanes in sight are fetched. The others keep their last shape, so that the rest stay put.
  const known = useRef(new Map<bigint, Lane>());
  const inSight = tracksOf({ charts, crowd, machines, lanes: known.current }).flatMap((track) =>
    track.type === "lane" &&
    track.machine !== machine &&
    track.top > scroll - 3 * LANE_HEIGHT &&
    track.top < scroll + height
      ? [track.machine]
      : [],
  );
  const lanesOf = (ids: bigint[], values: boolean) =>
    ready && ids.length > 0 ? { recording, machines: [...new Set(ids)], ...range, values } : undefined;
  const own = useQuery("lanes", lanesOf(machine === undefined ? [] : [machine], true), paced(Pace.quick));
  const others = useQuery("lanes", lanesOf(inSight, false), paced(useListPace(1)));
  const population = useQuery(
    "population",
    ready && crowd ? { recording, chart: `#${crowd.id}`, ...range } : undefined,
    paced(Pace.slow),
  );
  const bookmarks = useQuery("bookmarks", { recording }, Pace.slow).data?.bookmarks ?? [];

  const fetched = [...(others.data?.lanes ?? []), ...(own.data?.lanes ?? [])];
  known.current = new Map(
    machines.flatMap((id) => {
      const lane = fetched.findLast(({ machineId }) => machineId === id) ?? known.current.get(id);
      return lane ? [[id, id === machine ? lane : { ...lane, plots: [] }]] : [];
    }),
  );
  const current = population.asked?.chart === `#${crowd?.id}` ? population.data : undefined;
  const tracks = tracksOf({ charts, crowd, population: current, machines, lanes: known.current });
  const unread = machines.length > 0 && known.current.size === 0 && !own.error && !others.error;

  return (
    <section className="panel timeline" aria-label="Timeline">
      <Transport />
      <Problem>{others.error ?? population.error}</Problem>
      <div className="tracks" ref={body}>
        <div
          className="gutter"
          ref={gutter}
          onScroll={({ currentTarget }) => setScroll(currentTarget.scrollTop)}
        >
          {tracks.map((track) => (
            <Label
              key={track.key}
              track={track}
              selected={track.type !== "population" && track.machine === machine}
            />
          ))}
        </div>
        <Canvas
          tracks={tracks}
          gaps={(own.data ?? others.data ?? current)?.gaps ?? []}
          bookmarks={bookmarks}
          machine={machine}
          scroll={scroll}
          scrollBy={(pixels) => gutter.current?.scrollBy(0, pixels)}
        />
        {unread && (
          <p className="empty">Reading the lanes. In a long recording, the first time takes a few seconds.</p>
        )}
      </div>
    </section>
  );
}
