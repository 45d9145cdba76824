import { useEffect } from "react";
import { ANALYSIS_PACE } from "../analysis/scope";
import { Kind, MachinesRequest_Order as Order } from "../api/schema";
import { Pace, useFeed } from "../api/useQuery";
import { selectChart, selectMachine } from "../view/actions";
import * as feeds from "../view/feeds";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";

/** Keeps the shared answers current for the open recording, the selection and the cursor. */
export function Feeds() {
  const recording = feeds.useRecordingId();
  const machine = useView("machine");
  const chart = useView("chart");
  const debugging = useView("page") === undefined;
  const game = feeds.useGame();
  const at = feeds.useMoment();
  const paced = (pace: number) => (at ? undefined : pace);
  const emptied = useStore(
    feeds.recordingFeed,
    ({ data }) => data?.ended !== undefined && data.machines === 0,
  );
  const machineId = feeds.useMachine(({ id }) => id);
  const unselected = machine === undefined && chart === undefined;
  // Only the first selection needs the machines in the order of their names, which costs a sort.
  const order = unselected ? Order.NAME : Order.ID;
  const changes = { kinds: [Kind.BEGAN, Kind.TRANSITION] };

  useFeed(feeds.recordingFeed, "recording", { recording }, Pace.clock);
  useFeed(feeds.chartsFeed, "charts", { recording }, Pace.slow);
  useFeed(feeds.pastChartsFeed, "charts", at && { recording, at });
  useFeed(feeds.momentFeed, "machines", { recording, at, order, limit: 1 }, paced(Pace.slow));
  useFeed(feeds.findingsFeed, "findings", debugging ? { recording } : undefined, ANALYSIS_PACE);
  useFeed(feeds.breakpointsFeed, "breakpoints", game ? { game } : undefined, Pace.frame);
  useFeed(
    feeds.machineFeed,
    "machines",
    machine && debugging ? { recording, at, machines: [machine], limit: 1, values: true } : undefined,
    paced(Pace.frame),
  );
  useFeed(
    feeds.whyFeed,
    "why",
    machineId ? { recording, at, machine: `#${machineId}` } : undefined,
    paced(Pace.quick),
  );
  useFeed(
    feeds.lastChangeFeed,
    "records",
    emptied ? { recording, match: changes, backward: true, limit: 1 } : undefined,
  );

  // On the first render, the feed still holds the answer about the recording that was open before.
  const overview = useStore(feeds.momentFeed, ({ data, asked }) =>
    unselected && asked?.recording === recording && asked.order === order ? data : undefined,
  );
  useEffect(() => {
    const first = overview?.machines[0];
    if (!first) return;
    if ((overview.groups[0]?.machines ?? 0) > feeds.CROWD) selectChart(first.chartId);
    else selectMachine(first.id);
  }, [overview]);

  useEffect(() => {
    document.title = game ? `${game} · Statescope` : "Statescope";
    return () => {
      document.title = "Statescope";
    };
  }, [game]);

  return null;
}
