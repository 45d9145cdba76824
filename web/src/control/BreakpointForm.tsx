import { type FormEvent, useState } from "react";
import { type Breakpoint_Action as Action, type ChartInfo, Kind } from "../api/schema";
import { useMachine } from "../view/feeds";
import { ACTIONS, addBreakpoint } from "./breakpoint";
import { OutcomeLine } from "./CommandButton";
import { useGameBlocker, useOutcome } from "./commands";
import { readCondition } from "./input";

/** Each thing to break on, with the fields of a match that narrow it. */
const TRIGGERS = {
  Enter: { kinds: [], fields: { enters: "State" } },
  Exit: { kinds: [], fields: { exits: "State" } },
  Transition: { kinds: [Kind.TRANSITION], fields: { from: "From", to: "To" } },
  Event: { kinds: [], fields: { event: "Event" } },
  Refusal: { kinds: [Kind.REFUSAL], fields: { event: "Event" } },
};

function Choice({ label, name, options }: { label: string; name: string; options: string[][] }) {
  return (
    <label>
      {label}
      <select name={name}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function BreakpointForm({ chart }: { chart: ChartInfo }) {
  const [trigger, setTrigger] = useState<keyof typeof TRIGGERS>("Enter");
  const { kinds, fields } = TRIGGERS[trigger];
  const machine = useMachine(({ name }) => name);
  const blocker = useGameBlocker();
  const { outcome, attempt } = useOutcome();

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string) => `${form.get(name) ?? ""}`;
    const narrowed = Object.fromEntries(Object.keys(fields).map((field) => [field, text(field)]));
    attempt(async () =>
      addBreakpoint({
        match: { chart: chart.name, machine: text("machine"), kinds, ...narrowed },
        action: Number(text("action")) as Action,
        hitCount: Number(text("hits")),
        condition: readCondition(
          text("condition"),
          chart.values.filter(({ edge }) => edge === 0),
        ),
      }),
    );
  }

  const choices = (field: string) => [
    ...(kinds.length > 0 ? [["", "Any"]] : []),
    ...(field === "event" ? chart.events : chart.states.map(({ path }) => path)).map((name) => [name, name]),
  ];
  const nothingToName =
    trigger === "Event" && chart.events.length === 0 ? "This chart has no events." : undefined;
  const problem = blocker ?? nothingToName;
  return (
    <form className="fields" onSubmit={submit}>
      <label>
        Break on
        <select value={trigger} onChange={({ target }) => setTrigger(target.value as typeof trigger)}>
          {Object.keys(TRIGGERS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      {Object.entries(fields).map(([field, label]) => (
        <Choice key={trigger + field} label={label} name={field} options={choices(field)} />
      ))}
      <Choice
        key={machine}
        label="Of"
        name="machine"
        options={[...(machine === undefined ? [] : [[machine, machine]]), ["", `Every ${chart.name}`]]}
      />
      <Choice
        label="Then"
        name="action"
        options={[...ACTIONS].map(([action, words]) => [`${action}`, words])}
      />
      <label>
        Only if
        <input name="condition" placeholder="health < 10" autoComplete="off" />
      </label>
      <label>
        From hit
        <input name="hits" type="number" min={1} max={1_000_000_000} defaultValue={1} />
      </label>
      <div className="row wrap">
        <button type="submit" className="primary" disabled={problem !== undefined}>
          Add breakpoint
        </button>
        <OutcomeLine outcome={problem ? { tone: "muted", text: problem } : outcome} />
      </div>
    </form>
  );
}
