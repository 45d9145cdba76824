import { Pause, Play, RedoDot } from "lucide-react";
import { useState } from "react";
import type { ChartInfo } from "../api/schema";
import { Section } from "../ui/parts";
import { followLatest } from "../view/actions";
import { momentFeed, useChart, useIsLive, useMachine } from "../view/feeds";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";
import { PinnedButtons } from "./Buttons";
import { CommandButton, OutcomeLine } from "./CommandButton";
import { command, selectedTarget, useBlocker, useLiveBlocker, useOutcome } from "./commands";
import { Values } from "./Values";

const STEPS = [
  ["pause", "Pause", Pause],
  ["resume", "Resume", Play],
  ["step", "Step", RedoDot],
] as const;

/** Pause, resume and step, for the selection or for the whole game. */
function Stepper() {
  const allPaused = useStore(momentFeed, ({ data }) => data?.paused ?? false);
  const [chosen, choose] = useState<boolean>();
  const everything = chosen ?? allPaused;
  const own = useBlocker("pause");
  const live = useLiveBlocker();
  const blocker = everything ? live : own;
  const { outcome, attempt } = useOutcome();
  return (
    <div className="row wrap stepper">
      {STEPS.map(([verb, label, Icon]) => (
        <button
          type="button"
          key={verb}
          disabled={blocker !== undefined}
          title={blocker}
          onClick={() => attempt(() => command(verb, everything ? {} : selectedTarget()))}
        >
          <Icon /> {label}
        </button>
      ))}
      <label className="check">
        <input type="checkbox" checked={everything} onChange={({ target }) => choose(target.checked)} />
        Whole game
      </label>
      <OutcomeLine outcome={blocker && !live ? { tone: "muted", text: blocker } : outcome} />
    </div>
  );
}

/** Says why a machine takes no such command, where that is not the whole game's fault. */
function Unsupported({ verb }: { verb: "send" | "force" }) {
  const live = useLiveBlocker();
  const blocker = useBlocker(verb);
  return blocker && !live ? <p className="hint">{blocker}</p> : null;
}

function Payload({ label, text, onChange }: { label: string; text: string; onChange(text: string): void }) {
  return (
    <textarea
      rows={1}
      aria-label={label}
      placeholder="Payload, as JSON (optional)"
      spellCheck={false}
      value={text}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

function Events({ events }: { events: string[] }) {
  const [payload, setPayload] = useState("");
  return (
    <Section title="Send an event">
      <Unsupported verb="send" />
      <div className="commands">
        {events.map((event) => (
          <CommandButton key={event} verb="send" name={event} data={payload}>
            {event}
          </CommandButton>
        ))}
      </div>
      <Payload label="Payload" text={payload} onChange={setPayload} />
    </Section>
  );
}

function Force({ states }: Pick<ChartInfo, "states">) {
  const [chosen, choose] = useState<string>();
  const [payload, setPayload] = useState("");
  const path = chosen ?? states[0]?.path ?? "";
  return (
    <Section title="Force a state">
      <Unsupported verb="force" />
      <div className="row wrap">
        <select aria-label="State to force" value={path} onChange={({ target }) => choose(target.value)}>
          {states.map((state) => (
            <option key={state.id} value={state.path}>
              {state.path}
            </option>
          ))}
        </select>
        <CommandButton key={path} verb="force" name={path} data={payload}>
          Force
        </CommandButton>
      </div>
      <Payload label="Payload to force with" text={payload} onChange={setPayload} />
    </Section>
  );
}

export function Control() {
  const { shown } = useChart();
  const blocker = useLiveBlocker();
  const machine = useMachine(({ id }) => id);
  const whole = useView("chart") !== undefined;
  const past = useView("time") !== undefined;
  const live = useIsLive();
  return (
    <>
      {blocker && (
        <p className="notice">
          {blocker}{" "}
          {past && live && (
            <button type="button" className="link" onClick={followLatest}>
              Go live
            </button>
          )}
        </p>
      )}
      {!blocker && whole && <p className="notice">Commands go to every machine of this chart.</p>}
      <PinnedButtons />
      <div className="stack" key={`${machine} ${shown?.id}`}>
        <Stepper />
        {shown && shown.events.length > 0 && <Events events={shown.events} />}
        {shown && <Values chart={shown} />}
        {shown && <Force states={shown.states} />}
      </div>
    </>
  );
}
