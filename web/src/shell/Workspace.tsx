import { ChartGantt, Joystick, List, ScrollText, Workflow } from "lucide-react";
import { useRef } from "react";
import { Analysis } from "../analysis/Analysis";
import { BreakBanner, Breakpoints } from "../control/Breakpoints";
import { Control } from "../control/Control";
import { GraphPanel } from "../graph/GraphPanel";
import { Inspector } from "../log/Inspector";
import { Log } from "../log/Log";
import { Machines } from "../machines/Machines";
import { Timeline } from "../timeline/Timeline";
import { useGestures } from "../ui/useGestures";
import { breakpointsFeed, findingsFeed, momentFeed, recordingFeed } from "../view/feeds";
import { formatTime, plural } from "../view/format";
import { changeView, useView } from "../view/navigation";
import { timelineHeight } from "../view/preferences";
import { useStore } from "../view/store";

const PANELS = [
  ["machines", "Machines", List],
  ["graph", "Graph", Workflow],
  ["timeline", "Timeline", ChartGantt],
  ["log", "Log", ScrollText],
  ["side", "Control", Joystick],
] as const;

const TABS = [
  ["control", "Control", Control],
  ["inspect", "Inspector", Inspector],
  ["breakpoints", "Breakpoints", Breakpoints],
  ["analysis", "Analysis", Analysis],
] as const;

function Side() {
  const chosen = useView("tab");
  const [tab, , Body] = TABS.find(([name]) => name === chosen) ?? TABS[0];
  const breakpoints = useStore(breakpointsFeed, ({ data }) => data?.breakpoints.length);
  const findings = useStore(findingsFeed, ({ data }) => data?.findings.length);
  return (
    <section className="panel side" aria-label="Details">
      <div className="bar">
        {TABS.map(([name, label]) => (
          <button
            type="button"
            className="tab"
            key={name}
            aria-current={name === tab}
            onClick={() => changeView({ tab: name })}
          >
            {label}
            {name === "breakpoints" && !!breakpoints && <small>{breakpoints}</small>}
            {name === "analysis" && !!findings && <small className="bad">{findings}</small>}
          </button>
        ))}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div className="side-body" tabIndex={0} key={tab}>
        <Body />
      </div>
    </section>
  );
}

function GapBanner() {
  const gap = useStore(momentFeed, ({ data }) => data?.gap);
  const clipped =
    useStore(recordingFeed, ({ data }) => data?.tags.clip_of !== undefined) && gap?.position === 0n;
  if (!gap) return null;
  return (
    <output className="banner warn">
      <strong>States are unknown here.</strong> {plural(gap.records, "record")} from {formatTime(gap.start)}{" "}
      to {formatTime(gap.end)}{" "}
      {gap.damaged ? "lie in a damaged block" : clipped ? "were left out of this clip" : "were dropped"}.
    </output>
  );
}

/** The grip between the upper and lower panels. */
function Divider() {
  const ref = useRef<HTMLButtonElement>(null);
  const raise = (pixels: number) => {
    const below = innerHeight - (ref.current?.getBoundingClientRect().bottom ?? 0);
    timelineHeight.set(Math.min(Math.max((timelineHeight.get() || below) + pixels, 120), innerHeight - 220));
  };
  useGestures(ref, { drag: (_, at) => raise(-at.y), zoom() {} });
  return (
    <button
      type="button"
      className="divider"
      ref={ref}
      aria-label="Resize the timeline with the up and down arrows"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onKeyDown={({ key }) => raise(key === "ArrowUp" ? 30 : key === "ArrowDown" ? -30 : 0)}
    />
  );
}

export function Workspace() {
  const chosen = useView("panel");
  const [panel] = PANELS.find(([name]) => name === chosen) ?? PANELS[1];
  const large = useView("large");
  const height = useStore(timelineHeight);
  return (
    <>
      <GapBanner />
      <BreakBanner />
      <div
        className="workspace"
        data-panel={panel}
        data-large={large}
        style={height ? { gridTemplateRows: `minmax(120px, 1fr) 6px minmax(0, ${height}px)` } : undefined}
      >
        <Machines />
        <GraphPanel />
        <Side />
        <Divider />
        <Timeline />
        <Log />
      </div>
      <nav className="phone-nav" aria-label="Panels">
        {PANELS.map(([name, label, Icon]) => (
          <button
            type="button"
            key={name}
            aria-current={name === panel}
            onClick={() => changeView({ panel: name })}
          >
            <Icon />
            {label}
          </button>
        ))}
      </nav>
    </>
  );
}
