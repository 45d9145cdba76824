import { type ReactNode, useLayoutEffect, useRef } from "react";
import { type ChartInfo_Edge, type ChartInfo_State, StateKind } from "../api/schema";
import { BreakButton } from "../control/Breakpoints";
import { CommandButton } from "../control/CommandButton";
import type { Point } from "../ui/useGestures";
import { useView } from "../view/navigation";
import { edgeLabel } from "./diagram";

const REACH = { width: 270, height: 230 };

/** A popover at the place of a click. Escape or a click elsewhere closes it. */
export function Menu({
  at,
  title,
  onClose,
  children,
}: {
  at: Point;
  title: string;
  onClose(): void;
  children: ReactNode;
}) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    ref.current?.showPopover();
    ref.current?.focus();
    return () => {
      if (opener instanceof SVGElement) opener.focus({ preventScroll: true });
    };
  }, []);
  const left = Math.max(4, Math.min(at.x + 8, innerWidth - REACH.width));
  const top = Math.max(4, Math.min(at.y + 12, innerHeight - REACH.height));
  return (
    <div
      ref={ref}
      className="menu"
      role="dialog"
      popover="auto"
      tabIndex={-1}
      aria-label={title}
      style={{ left, top }}
      onToggle={({ newState }) => newState === "closed" && onClose()}
    >
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** The part of a button's words that says it reaches a whole chart. */
const useReach = () => (useView("chart") === undefined ? "" : " (all machines)");

export function StateActions({ state }: { state: ChartInfo_State }) {
  const history = state.kind === StateKind.SHALLOW_HISTORY || state.kind === StateKind.DEEP_HISTORY;
  return (
    <>
      <CommandButton verb="force" name={state.path} explain>
        Force this state{useReach()}
      </CommandButton>
      {!history && <BreakButton match={{ enters: state.path }}>Break on enter</BreakButton>}
      {!history && <BreakButton match={{ exits: state.path }}>Break on exit</BreakButton>}
    </>
  );
}

/** A click on an edge sends its event at once to one machine, but asks first for a whole chart. */
export function EdgeActions({ edge }: { edge: ChartInfo_Edge }) {
  const reach = useReach();
  if (!edge.event)
    return <p className="hint">No event takes this edge ({edgeLabel(edge) || "the game's code does"}).</p>;
  return (
    <>
      <CommandButton verb="send" name={edge.event} explain pressed={reach === ""}>
        Send {edge.event}
        {reach}
      </CommandButton>
      <BreakButton match={{ event: edge.event }}>Break on this event</BreakButton>
    </>
  );
}
