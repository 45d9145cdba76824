import { Trash2, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useRoleBlocker } from "../access/identity";
import { call } from "../api/connection";
import { Kind, type Record } from "../api/schema";
import { Pace, useQuery } from "../api/useQuery";
import { IconButton, Problem, Section } from "../ui/parts";
import { followLatest, selectMachine, selectRecord } from "../view/actions";
import {
  breakpointsFeed,
  momentFeed,
  recordingFeed,
  useChart,
  useGame,
  useIsLive,
  useMachine,
  useRecordingId,
} from "../view/feeds";
import { formatTime } from "../view/format";
import { useStore } from "../view/store";
import { BreakpointForm } from "./BreakpointForm";
import { ACTIONS, addBreakpoint, describeBreakpoint } from "./breakpoint";
import { OutcomeLine } from "./CommandButton";
import { command, useGameBlocker, useOutcome } from "./commands";

/** Hits are looked for in the last one or two periods of this many seconds, not in the whole recording. */
const LOOK_BACK = 10;

export function Breakpoints() {
  const game = useGame();
  const { latest } = useChart();
  const { data, error } = useStore(breakpointsFeed);
  const [problem, setProblem] = useState<string>();
  const cannotRemove = useRoleBlocker("control");
  const remove = async (id: number) =>
    setProblem((await call("removeBreakpoint", { game, breakpoint: { id } })).error);
  return (
    <>
      <Problem>{error ?? problem}</Problem>
      <ul className="breakpoints" aria-label="Breakpoints">
        {data?.breakpoints.map((breakpoint) => (
          <li key={breakpoint.id}>
            <i className="dot bad" />
            <span>
              {describeBreakpoint(breakpoint)}
              <small>{ACTIONS.get(breakpoint.action)}</small>
            </span>
            <IconButton
              icon={Trash2}
              label="Remove this breakpoint"
              title={cannotRemove ?? "Remove this breakpoint"}
              disabled={cannotRemove !== undefined}
              onClick={() => remove(breakpoint.id)}
            />
          </li>
        ))}
      </ul>
      <Section title="New breakpoint">
        {latest ? (
          <BreakpointForm key={latest.id} chart={latest} />
        ) : (
          <p className="hint">Select a machine or a chart.</p>
        )}
        <p className="hint">Breakpoints hold for later runs of this game too.</p>
      </Section>
    </>
  );
}

/** Adds a breakpoint on the selection in one click. */
export function BreakButton({
  match,
  children,
}: {
  match: { enters?: string; exits?: string; event?: string };
  children: ReactNode;
}) {
  const blocker = useGameBlocker();
  const chart = useChart().latest?.name;
  const machine = useMachine(({ name }) => name);
  const { outcome, attempt } = useOutcome();
  return (
    <div className="command">
      <button
        type="button"
        disabled={blocker !== undefined}
        title={blocker}
        onClick={() => attempt(() => addBreakpoint({ match: { ...match, chart, machine } }))}
      >
        {children}
      </button>
      <OutcomeLine outcome={outcome} />
    </div>
  );
}

function Hit({ record, onClose }: { record: Record; onClose(): void }) {
  const { outcome, attempt } = useOutcome();
  const blocker = useGameBlocker();
  const resume = () =>
    attempt(async () => {
      const result = await command(
        "resume",
        momentFeed.get().data?.paused ? {} : { machine: `#${record.machineId}` },
      );
      if (result.tone !== "good") return result;
      followLatest();
      onClose();
    });
  const show = () => {
    selectMachine(record.machineId);
    // The record before a break is the one that hit the breakpoint.
    selectRecord({ ...record, position: record.position - 1n });
  };
  return (
    <div className="banner hit" role="alert">
      <i className="dot bad" />
      <span className="name">
        <strong>{record.machine}</strong> hit a breakpoint at {formatTime(record.time)}: {record.text}
      </span>
      <button type="button" onClick={show}>
        Show
      </button>
      <button type="button" disabled={blocker !== undefined} title={blocker} onClick={resume}>
        Resume
      </button>
      <OutcomeLine outcome={outcome} />
      <IconButton icon={X} label="Dismiss" onClick={onClose} />
    </div>
  );
}

/** Announces the latest hit of a breakpoint, whichever machine is selected. */
export function BreakBanner() {
  const live = useIsLive();
  const armed = useStore(breakpointsFeed, ({ data }) => Boolean(data?.breakpoints.length)) && live;
  const start = useStore(
    recordingFeed,
    ({ data }) => Math.max(0, Math.floor((data?.time ?? 0) / LOOK_BACK) - 1) * LOOK_BACK,
  );
  const question = {
    recording: useRecordingId(),
    match: { kinds: [Kind.BREAK, Kind.RESUMED] },
    range: { start },
    backward: true,
    limit: 1,
  };
  const found = useQuery("records", armed ? question : undefined, Pace.quick).data?.records[0];
  const [hit, setHit] = useState<Record>();
  const [dismissed, dismiss] = useState<bigint>();
  useEffect(() => {
    if (found?.kind === Kind.BREAK) setHit(found);
    // Whoever resumed the machine, or the whole game, has dealt with the hit.
    if (found?.kind === Kind.RESUMED)
      setHit((shown) => ([0n, shown?.machineId].includes(found.machineId) ? undefined : shown));
  }, [found]);
  if (!hit || !live || hit.position === dismissed) return null;
  return <Hit key={hit.position} record={hit} onClose={() => dismiss(hit.position)} />;
}
