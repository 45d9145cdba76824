import {
  ChevronsDownUp,
  ChevronsUpDown,
  Expand,
  ImageDown,
  LocateFixed,
  Maximize,
  Minus,
  Plus,
  Shrink,
  WandSparkles,
} from "lucide-react";
import { type FocusEvent, type KeyboardEvent, useCallback, useMemo, useRef, useState } from "react";
import type { ChartInfo } from "../api/schema";
import { useKey } from "../shell/Shortcuts";
import { IconButton, StateChip } from "../ui/parts";
import { type Point, useGestures } from "../ui/useGestures";
import { useSize } from "../ui/useSize";
import { selectChart, toggleLargeGraph } from "../view/actions";
import { machineFeed, useChart, useMachine } from "../view/feeds";
import { plural } from "../view/format";
import { changeView, useView } from "../view/navigation";
import { useStore } from "../view/store";
import { Drawing } from "./Drawing";
import { diagramOf, lineage } from "./diagram";
import { EdgeActions, Menu, StateActions } from "./Menu";
import { saveSvg } from "./saveSvg";
import { useCamera } from "./useCamera";
import { useLayout } from "./useLayout";

const PAN_KEYS: Record<string, Point> = {
  ArrowLeft: { x: 60, y: 0 },
  ArrowRight: { x: -60, y: 0 },
  ArrowUp: { x: 0, y: 60 },
  ArrowDown: { x: 0, y: -60 },
};

const parseIds = (text: string | undefined) => (text ? text.split(".").map(Number) : []);

function Heading({ chart, leaves }: { chart?: ChartInfo; leaves: number[] }) {
  const name = useMachine((machine) => machine.name);
  const paused = useStore(machineFeed, ({ data }) => data?.paused || data?.machines[0]?.paused);
  const polled = useMachine(({ supports }) => supports?.polled);
  const whole = useView("chart") !== undefined;
  if (!chart) return <h2>Graph</h2>;
  return (
    <div className="heading">
      <h2 className="name">{whole ? chart.name : name}</h2>
      {whole ? (
        <small>{plural(chart.machines, "machine")}</small>
      ) : (
        <button
          type="button"
          className="link"
          title="Show the whole chart"
          onClick={() => selectChart(chart.id)}
        >
          {chart.name}
        </button>
      )}
      {leaves.map((id) => (
        <StateChip key={id} id={id} path={chart.states[id - 1]?.path ?? ""} />
      ))}
      {paused && <span className="pill warn">Paused</span>}
      {polled && <small title="Its state is sampled, so a brief one may be missing.">polled</small>}
    </div>
  );
}

export function GraphPanel() {
  const { latest, shown } = useChart();
  const whole = useView("chart") !== undefined;
  const large = useView("large") === "graph";
  const selected = useView("machine") !== undefined;
  const [foldedChart, ...foldedIds] = parseIds(useView("collapsed"));
  const folded = foldedChart === latest?.id ? foldedIds.join(".") : "";
  const collapsed = useMemo(() => new Set(parseIds(folded)), [folded]);
  const leaves = parseIds(useMachine(({ states }) => states.map(({ id }) => id).join(".")));
  const gone = useStore(
    machineFeed,
    ({ data, error }) =>
      error ?? (data?.machines.length === 0 && "The selected machine does not exist at this moment."),
  );

  // A chart only grows, so its counts say when there is something new to draw.
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above.
  const diagram = useMemo(
    () => latest && diagramOf(latest, collapsed),
    [latest?.id, latest?.states.length, latest?.edges.length, collapsed],
  );
  const pane = useRef<HTMLDivElement>(null);
  const sheet = useRef<SVGSVGElement>(null);
  const world = useRef<SVGGElement>(null);
  const size = useSize(pane);
  const scene = `${latest?.id}/${folded}`;
  const { layout, tidy, arranged } = useLayout(scene, diagram, size);
  const path = latest ? leaves.flatMap((id) => lineage(latest, id)) : [];
  const focus = path.map((id) => layout?.boxes.get(id)).find(Boolean);
  const camera = useCamera(sheet, size, `${scene}/${arranged}`, layout, focus);
  useGestures(pane, { drag: camera.pan, zoom: camera.zoom });
  useKey("f", camera.fit);

  const [menu, setMenu] = useState<{ key: number | string; at: Point; serial: number }>();
  const pick = useCallback(
    (key: number | string, at: Point) => setMenu({ key, at, serial: performance.now() }),
    [],
  );
  const box = diagram?.boxes.find(({ id }) => id === menu?.key);
  const arrow = diagram?.arrows.find(({ key }) => key === menu?.key);
  const collapse = (ids: number[]) => {
    changeView({ collapsed: ids.length > 0 ? [latest?.id, ...ids].join(".") : undefined });
    setMenu(undefined);
  };
  const parents = [...new Set(latest?.states.flatMap(({ parent }) => parent || []))];

  const onKeyDown = (event: KeyboardEvent) => {
    const by = PAN_KEYS[event.key];
    if (by) camera.pan(by);
  };
  const onFocus = ({ target }: FocusEvent<SVGElement>) => {
    const { box, arrow = "" } = target.dataset;
    const rect = layout?.boxes.get(Number(box)) ?? layout?.routes.get(arrow)?.label;
    if (rect && target.matches(":focus-visible")) camera.reveal(rect);
  };

  return (
    <section className="panel graph" aria-label="Graph">
      <div className="bar">
        <Heading chart={shown} leaves={leaves} />
        {parents.length > 0 && (
          <IconButton
            icon={folded ? ChevronsUpDown : ChevronsDownUp}
            label={folded ? "Expand all" : "Collapse all"}
            onClick={() => collapse(folded ? [] : parents)}
          />
        )}
        <IconButton icon={WandSparkles} label="Tidy the layout" onClick={tidy} />
        <IconButton
          icon={ImageDown}
          label="Save as SVG"
          disabled={!layout}
          onClick={() => world.current && layout && latest && saveSvg(world.current, layout, latest.name)}
        />
        <IconButton
          icon={large ? Shrink : Expand}
          className="wide-only"
          label={large ? "Shrink the graph" : "Enlarge the graph"}
          onClick={toggleLargeGraph}
        />
      </div>
      <div className="pane" ref={pane}>
        {/* biome-ignore lint/a11y/useSemanticElements: a drawing has no such element. */}
        <svg
          ref={sheet}
          width={layout?.width}
          height={layout?.height}
          role="group"
          aria-label="States and edges"
          onKeyDown={onKeyDown}
          onFocus={onFocus}
        >
          <g ref={world}>
            {diagram && layout && shown && (
              <Drawing
                key={shown.id}
                diagram={diagram}
                layout={layout}
                chart={shown}
                active={whole ? undefined : new Set(path)}
                pickBox={pick}
                pickArrow={pick}
              />
            )}
          </g>
        </svg>
        {!(layout && shown) && (
          <p className="empty">
            {gone ||
              (latest && !shown
                ? "This chart does not exist at this moment."
                : selected || whole
                  ? "Laying out…"
                  : "Select a machine or a chart.")}
          </p>
        )}
      </div>
      <div className="camera">
        <IconButton icon={Plus} label="Zoom the graph in" onClick={() => camera.zoom(1.3)} />
        <IconButton icon={Minus} label="Zoom the graph out" onClick={() => camera.zoom(1 / 1.3)} />
        <IconButton icon={Maximize} label="Fit the graph" onClick={camera.fit} />
        <IconButton icon={LocateFixed} label="Follow the active state" onClick={camera.follow} />
      </div>
      {menu && (box || arrow) && (
        <Menu
          key={menu.serial}
          at={menu.at}
          title={box?.state?.path ?? (arrow?.edge.event || "Edge")}
          onClose={() => setMenu((open) => (open === menu ? undefined : open))}
        >
          {arrow && <EdgeActions edge={arrow.edge} />}
          {box?.state && <StateActions state={box.state} />}
          {box && parents.includes(box.id) && (
            <button
              type="button"
              onClick={() =>
                collapse(box.open ? [...collapsed, box.id] : [...collapsed].filter((id) => id !== box.id))
              }
            >
              {box.open ? "Collapse" : "Expand"}
            </button>
          )}
        </Menu>
      )}
    </section>
  );
}
