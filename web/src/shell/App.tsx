import { useEffect, useLayoutEffect } from "react";
import { notReady } from "../access/identity";
import { connection } from "../api/connection";
import { Pace, useFeed } from "../api/useQuery";
import { Buttons } from "../control/Buttons";
import { DropTarget } from "../games/DropTarget";
import { Games } from "../games/Games";
import { Problem } from "../ui/parts";
import { chartsFeed, isChart, machineFeed, recordingFeed, recordingsFeed } from "../view/feeds";
import { changeView, useView, view } from "../view/navigation";
import { theme } from "../view/preferences";
import { joined, useStore } from "../view/store";
import { Feeds } from "./Feeds";
import { Header } from "./Header";
import { Workspace } from "./Workspace";

/** Opens a live game when none is open, and moves on to a game's next run when the open one is over. */
function useLiveGame() {
  useFeed(recordingsFeed, "recordings", {}, Pace.slow);
  useEffect(() => {
    const seenLive = new Set<string>();
    let machineName: string | undefined;
    const remember = machineFeed.subscribe(() => {
      machineName = machineFeed.get().data?.machines[0]?.name ?? machineName;
    });
    const choose = () => {
      const all = recordingsFeed.get().data?.recordings ?? [];
      const { recording, page, time, chart } = view.get();
      if (page === "games" || time !== undefined) return;
      const open = all.find(({ id }) => id === recording);
      if (open?.live) return void seenLive.add(open.id);
      const watched = open !== undefined && (seenLive.has(open.id) || page === "buttons");
      const next = all.find(
        ({ live, game, started }) =>
          live && (!recording || (watched && game === open.game && started > open.started)),
      );
      if (!next) return;
      if (open) seenLive.delete(open.id);
      seenLive.add(next.id);
      // Ids last for one run, so the selection goes on by its name.
      const chartName = chartsFeed.get().data?.charts.find((info) => isChart(info, chart))?.name;
      const selection = { machine: chart === undefined ? machineName : undefined, chart: chartName };
      changeView({ recording: next.id, end: undefined, ...(open && selection) });
    };
    return joined(remember, recordingsFeed.subscribe(choose), view.subscribe(choose));
  }, []);
}

export function App() {
  useLiveGame();
  const page = useView("page");
  const recording = useView("recording");
  const lost = useStore(connection) === "lost";
  const missing = useStore(recordingFeed, ({ error }) => error);
  const trouble = useStore(recordingsFeed, ({ data }) => data?.notRecording);
  const refusal = useStore(notReady);
  const notRecording = lost ? refusal : trouble;
  const chosenTheme = useStore(theme);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosenTheme;
  }, [chosenTheme]);

  const open = recording !== undefined && page !== "games";
  return (
    <DropTarget>
      <Header />
      {lost && !refusal && (
        <p className="banner bad" role="alert">
          <strong>Connection lost.</strong> What you see is out of date. Reconnecting…
        </p>
      )}
      {notRecording && (
        <p className="banner bad" role="alert">
          <strong>Not recording:</strong> {notRecording}
        </p>
      )}
      <main className={lost ? "stale" : ""} key={open ? recording : ""}>
        {open && <Feeds />}
        {open && <Problem>{missing}</Problem>}
        {!open || missing ? <Games /> : page === "buttons" ? <Buttons /> : <Workspace />}
      </main>
    </DropTarget>
  );
}
