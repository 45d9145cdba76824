import { type KeyboardEvent, type MouseEvent, memo } from "react";
import { type ChartInfo_State, StateKind } from "../api/schema";
import { stateColour } from "../view/colours";
import { formatCompact, formatCount, plural } from "../view/format";
import type { Box } from "./diagram";
import { centre, HEADING_HEIGHT, headOf, pathOf, type Rect, type Route } from "./geometry";
import { TimerBar } from "./TimerBar";

/** Called with the key of what was picked, and where on the page that happened. */
export type Pick<K> = (key: K, at: { x: number; y: number }) => void;

function clickable<K>(key: K, pick: Pick<K>) {
  return { onClick: (event: MouseEvent) => pick(key, { x: event.clientX, y: event.clientY }) };
}

function pressable<K>(key: K, pick: Pick<K>) {
  return {
    role: "button",
    tabIndex: 0,
    ...clickable(key, pick),
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      pick(key, centre(event.currentTarget.getBoundingClientRect()));
    },
  };
}

interface BoxProps {
  box: Box;
  rect: Rect;
  active: boolean;
  region: boolean;
  breaks: boolean;
  /** For a whole chart: the machines in this state, and their share of all. */
  machines?: number;
  share?: number;
  pick: Pick<number>;
}

export const BoxShape = memo(({ box, rect, active, region, breaks, machines, share = 0, pick }: BoxProps) => {
  const { state, open, hidden } = box;
  const { width, height } = rect;
  const transform = `translate(${rect.x} ${rect.y})`;
  if (!state) {
    return (
      <g className="box any" transform={transform}>
        <rect className="body" width={width} height={height} rx={height / 2} />
        <text x={width / 2} y={height / 2}>
          {box.label}
        </text>
      </g>
    );
  }
  const notes = [
    machines !== undefined && formatCount(machines),
    hidden > 0 && plural(hidden, "state"),
    open && state.kind === StateKind.PARALLEL && "parallel",
  ];
  const note = notes.filter(Boolean).join(" · ");
  return (
    <g
      className={`box ${open ? "open" : "leaf"} ${active ? "active" : ""} ${region ? "region" : ""}`}
      transform={transform}
      color={stateColour(state)}
      aria-label={`State ${state.path}${machines === undefined ? "" : `, ${plural(machines, "machine")}`}`}
      aria-current={active}
      data-box={box.id}
      {...pressable(box.id, pick)}
    >
      <title>{state.path}</title>
      {active && !open && (
        <rect className="halo" x={-4} y={-4} width={width + 8} height={height + 8} rx={13} />
      )}
      {hidden > 0 && <rect className="body" x={3} y={3} width={width} height={height} rx={9} />}
      <rect className="body" width={width} height={height} rx={9} />
      {!open && share > 0 && (
        <rect className="share" width={Math.max(10, width * share)} height={height} rx={9} />
      )}
      {state.kind === StateKind.FINAL && (
        <rect className="final" x={3} y={3} width={width - 6} height={height - 6} rx={6} />
      )}
      <text x={open ? 12 : width / 2} y={open ? HEADING_HEIGHT / 2 + 1 : height / 2 - (note ? 7 : 0)}>
        {box.label}
      </text>
      {note && (
        <text
          className="note"
          x={open ? width - 12 : width / 2}
          y={open ? HEADING_HEIGHT / 2 + 1 : height / 2 + 9}
        >
          {note}
        </text>
      )}
      {state.initial && (
        <path className="initial" d="M-7,-7 m-3,0 a3,3 0 1 0 6,0 a3,3 0 1 0 -6,0 M-7,-7 L1.5,1.5" />
      )}
      {breaks && <circle className="breaks" cx={width - 2} cy={2} r={5.5} />}
    </g>
  );
});

/** An outermost state's name, as large as its box allows, for when the rest is too small to read. */
export const Landmark = memo(({ rect, text, active }: { rect: Rect; text: string; active?: boolean }) => (
  <text
    className={active ? "landmark active" : "landmark"}
    {...centre(rect)}
    fontSize={Math.min(rect.height / 5, (1.4 * rect.width) / text.length)}
  >
    {text}
  </text>
));

interface LineProps {
  route: Route;
  observed: boolean;
  /** It leaves an active state. */
  ready: boolean;
  weight: number;
  /** Set on the edge that was taken last; a new value plays the animation again. */
  taken?: bigint;
}

export const LineShape = memo(({ route, observed, ready, weight, taken }: LineProps) => (
  <g
    className={`line ${observed ? "observed" : ""} ${ready ? "ready" : ""} ${taken === undefined ? "" : "taken"}`}
  >
    <path className="stroke" d={pathOf(route)} strokeWidth={weight} />
    <path className="head" d={headOf(route)} />
    {taken !== undefined && <path key={taken} className="pulse" d={pathOf(route)} pathLength={1} />}
  </g>
));

interface LabelProps {
  arrow: string;
  route: Route;
  text: string;
  description: string;
  ready: boolean;
  traffic?: bigint;
  /** For a running timer: its state and length. */
  source?: ChartInfo_State;
  length?: number;
  pick: Pick<string>;
}

export const LabelShape = memo(
  ({ arrow, route, text, description, ready, traffic, source, length, pick }: LabelProps) => {
    const middle = centre(route.label);
    return (
      <g className={ready ? "edge ready" : "edge"}>
        <title>
          {traffic === undefined ? description : `${description}: taken ${formatCompact(traffic)} times`}
        </title>
        <path className="reach" d={pathOf(route)} {...clickable(arrow, pick)} />
        {text && (
          <g aria-label={description} data-arrow={arrow} {...pressable(arrow, pick)}>
            <rect className="body" {...route.label} rx={5} />
            {source && length !== undefined && (
              <TimerBar rect={route.label} source={source} length={length} />
            )}
            <text x={middle.x} y={middle.y}>
              {text}
            </text>
          </g>
        )}
      </g>
    );
  },
);
