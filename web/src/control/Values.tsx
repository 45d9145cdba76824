import { type FormEvent, useId, useState } from "react";
import { type ChartInfo, type ValueDef, ValueType } from "../api/schema";
import { Section } from "../ui/parts";
import { useMachine } from "../view/feeds";
import { formatNumber, formatValue } from "../view/format";
import { useView } from "../view/navigation";
import { OutcomeLine } from "./CommandButton";
import { command, selectedTarget, useBlocker, useOutcome } from "./commands";
import { readTunable } from "./input";

function useReading(name: string): string {
  const read = useMachine(({ values }) => {
    const value = values.find((named) => named.name === name)?.value;
    return value && formatValue(value);
  });
  return read ?? "";
}

function Reading({ name }: { name: string }) {
  return (
    <div className="value">
      <span className="name">{name}</span>
      <span className="name reading">{useReading(name)}</span>
    </div>
  );
}

function Tunable({ definition, length }: { definition: ValueDef; length?: number }) {
  const { name, type, min, max, edge } = definition;
  const reading = useReading(name);
  const current = length === undefined ? reading : `${formatNumber(length)} s`;
  const [draft, setDraft] = useState<string>();
  // A value that changes every frame would overwrite the typing, so it holds still while in focus.
  const [held, hold] = useState<string>();
  const blocker = useBlocker("set");
  const { outcome, attempt } = useOutcome();
  const id = useId();

  const set = (text: string) =>
    attempt(async () => {
      const result = await command("set", { ...selectedTarget(), name, data: readTunable(definition, text) });
      if (result.tone !== "good") return result;
      setDraft(undefined);
      hold(undefined);
      return result;
    });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (draft !== undefined) set(draft);
  };
  const choices = type === ValueType.BOOLEAN ? ["false", "true"] : definition.choices;
  const limits = min === undefined && max === undefined ? undefined : `${min ?? "…"} to ${max ?? "…"}`;
  const field = { id, disabled: blocker !== undefined, title: blocker ?? limits };
  return (
    <form className="value" onSubmit={submit}>
      <label className="name" htmlFor={id} title={edge ? "This timer belongs to the whole chart." : name}>
        {name}
      </label>
      {choices.length > 0 ? (
        <select {...field} value={current} onChange={({ target }) => set(target.value)}>
          {!choices.includes(current) && <option disabled>{current}</option>}
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          {...field}
          value={draft ?? held ?? current}
          placeholder={limits}
          autoComplete="off"
          onChange={({ target }) => setDraft(target.value)}
          onFocus={({ target }) => {
            hold(current);
            target.select();
          }}
          onBlur={() => hold(undefined)}
          onKeyDown={({ key }) => key === "Escape" && setDraft(undefined)}
        />
      )}
      {draft !== undefined && (
        <button type="submit" className="primary" disabled={field.disabled}>
          Set
        </button>
      )}
      <OutcomeLine outcome={outcome} />
    </form>
  );
}

/** The selection's values and its chart's timers. Those that can be tuned are fields. */
export function Values({ chart }: { chart: ChartInfo }) {
  const whole = useView("chart") !== undefined;
  const values = chart.values.filter(({ edge, tunable }) => edge === 0 && (tunable || !whole));
  const timers = chart.values.filter(({ edge }) => edge !== 0);
  return (
    <>
      {values.length > 0 && (
        <Section title="Values">
          {values.map((value) =>
            value.tunable ? (
              <Tunable key={value.id} definition={value} />
            ) : (
              <Reading key={value.id} name={value.name} />
            ),
          )}
        </Section>
      )}
      {timers.length > 0 && (
        <Section title="Timers">
          {timers.map((timer) => (
            <Tunable
              key={timer.id}
              definition={timer}
              length={chart.edges.find(({ id }) => id === timer.edge)?.after}
            />
          ))}
        </Section>
      )}
    </>
  );
}
