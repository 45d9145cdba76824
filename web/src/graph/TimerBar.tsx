import { useMemo } from "react";
import { type ChartInfo_State, Kind } from "../api/schema";
import { useQuery } from "../api/useQuery";
import { machineFeed, useRecordingId } from "../view/feeds";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";
import type { Rect } from "./geometry";
import { runningTime } from "./timer";

/** Fills an edge's label as the timer of its active source state runs. */
export function TimerBar({ rect, source, length }: { rect: Rect; source: ChartInfo_State; length: number }) {
  const recording = useRecordingId();
  const { data } = useStore(machineFeed);
  const machine = data?.machines[0];
  const leaf = machine?.states.find(({ id }) => id === source.id);
  const paused = Boolean(machine?.paused || data?.paused);

  // Entries and pauses are looked up again only when the machine changes or the cursor moves.
  const changes = `${machine?.id} ${machine?.states.map(({ since }) => since)} ${paused} ${useView("time")}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: `changes` says when the position matters.
  const cursor = useMemo(() => data?.position, [changes]);
  const before = { recording, cursor, backward: true };
  const match = { machine: `#${machine?.id}`, enters: source.path };
  const entry = useQuery("records", leaf || !machine ? undefined : { ...before, match, limit: 1 });
  const since = leaf?.since ?? entry.data?.records[0]?.time;
  const pauses = useQuery(
    "records",
    since === undefined
      ? undefined
      : { ...before, match: { kinds: [Kind.PAUSED, Kind.RESUMED] }, range: { start: since } },
  );
  if (!data || !machine || since === undefined) return null;

  const own = (pauses.data?.records ?? []).filter(
    ({ machineId, kind, time }) =>
      kind !== Kind.GAP && time >= since && (machineId === 0n || machineId === machine.id),
  );
  const share = Math.min(
    Math.max(runningTime(since, data.time, own.reverse(), paused) / (length || 1), 0),
    1,
  );
  return <rect className="timer" {...rect} width={rect.width * share} rx={5} />;
}
