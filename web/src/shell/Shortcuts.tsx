import { Fragment, useEffect } from "react";
import { Dialog } from "../ui/parts";
import {
  fitTimeline,
  panTimeline,
  stepRecord,
  toggleFollowing,
  toggleLargeGraph,
  zoomTimeline,
} from "../view/actions";
import { changeView, navigate } from "../view/navigation";
import { toggleTheme } from "../view/preferences";
import { Store, useStore } from "../view/store";

export const shortcutsOpen = new Store(false);

/** Keys that act anywhere but in a text field. */
const SHORTCUTS: [key: string, meaning: string, run: () => void][] = [
  [",", "Previous record", () => stepRecord(true)],
  [".", "Next record", () => stepRecord(false)],

  ["w", "Zoom the timeline in", () => zoomTimeline(1.5)],
  ["s", "Zoom the timeline out", () => zoomTimeline(1 / 1.5)],
  ["a", "Move the timeline earlier", () => panTimeline(-0.2)],
  ["d", "Move the timeline later", () => panTimeline(0.2)],
  ["l", "Follow live, or stop at this moment", toggleFollowing],
  ["0", "Show the whole recording", fitTimeline],
  ["g", "Enlarge the graph, or shrink it", toggleLargeGraph],
  ["c", "Control", () => changeView({ tab: "control" })],
  ["i", "Inspector", () => changeView({ tab: "inspect" })],
  ["b", "Breakpoints", () => changeView({ tab: "breakpoints" })],
  ["n", "Analysis", () => changeView({ tab: "analysis" })],
  ["r", "Recordings", () => navigate({ page: "games" })],
  ["t", "Light or dark", toggleTheme],
  ["?", "This sheet", () => shortcutsOpen.set(true)],
];

/** Keys that belong to one panel, which binds them with `useKey` or on its own element. */
const PANEL_KEYS = [
  ["/", "Search machines"],
  ["p", "Pin the selected machine"],
  ["k", "Previous machine"],
  ["j", "Next machine"],
  ["f", "Fit the graph"],
  ["← →", "On the timeline: move the cursor"],
  ["← ↑ → ↓", "In the graph: pan"],
  ["Enter", "In the graph: act on a state or edge"],
];

function listen(onKey: (key: string) => (() => void) | undefined) {
  const listener = (event: KeyboardEvent) => {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
    const run =
      typing || event.ctrlKey || event.metaKey || event.altKey ? undefined : onKey(event.key.toLowerCase());
    if (!run) return;
    event.preventDefault();
    run();
  };
  addEventListener("keydown", listener);
  return () => removeEventListener("keydown", listener);
}

export function useKey(key: string, run: () => void) {
  useEffect(() => listen((pressed) => (pressed === key ? run : undefined)));
}

export function Shortcuts() {
  const open = useStore(shortcutsOpen);
  useEffect(() => listen((pressed) => SHORTCUTS.find(([key]) => key === pressed)?.[2]), []);
  if (!open) return null;
  return (
    <Dialog title="Keyboard shortcuts" onClose={() => shortcutsOpen.set(false)}>
      <dl className="shortcuts">
        {[...PANEL_KEYS, ...SHORTCUTS].map(([key, meaning]) => (
          <Fragment key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}
