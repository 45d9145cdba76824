import { Check, X } from "lucide-react";
import { Fragment } from "react";
import { type InspectReply, Kind, type NamedValue, type Record } from "../api/schema";
import { Section } from "../ui/parts";
import { formatCount, formatNumber, formatTime, formatValue } from "../view/format";
import { RecordRow } from "./RecordRow";
import { causeWords, reasonWords } from "./words";

const wallClock = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

function Facts({ record }: { record: Record }) {
  const refused = record.kind === Kind.REFUSAL;
  const facts = {
    Machine: record.machine,
    Time: `${formatTime(record.time, 6)}, frame ${formatCount(record.frame)}`,
    Clock: record.wall > 0 && wallClock.format(record.wall * 1000),
    [refused ? "In" : "From"]: record.from,
    [refused ? "Asked for" : "To"]: record.to,
    Reason: refused && reasonWords(record.reason),
    Cause: !record.file && causeWords(record),
    Code: record.file && `${record.file}:${record.line}`,
    Sender: record.by,
    Payload: record.kind !== Kind.VALUE && record.value?.value.case && formatValue(record.value),
    Detail: refused && record.text,
  };
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, text]) =>
          text && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{text}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function Values({ values }: { values: NamedValue[] }) {
  return (
    <dl className="facts values">
      {values.map(({ name, value, before, changed }) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>
            {changed ? <mark>{formatValue(value)}</mark> : formatValue(value)}
            {changed && before && <small> was {formatValue(before)}</small>}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Verdict({ passed, name, note }: { passed: boolean; name: string; note: string }) {
  return (
    <li>
      {passed ? <Check className="good" /> : <X className="bad" />}
      <span className="name">{name}</span>
      <small>{note}</small>
    </li>
  );
}

/** All that is known of one record. */
export function RecordDetails({ inspection: { record, causes, values } }: { inspection: InspectReply }) {
  if (!record) return null;
  const guards = record.guards.map(({ name, to, passed }, place) => ({
    place,
    passed,
    name,
    note: `${passed ? "passed" : "refused"}${to && `, to ${to}`}`,
  }));
  const bids = record.bids.map(({ state, bid }) => ({
    passed: record.kind !== Kind.REFUSAL && state === record.to,
    name: state,
    note: `bid ${formatNumber(bid)}`,
  }));
  return (
    <>
      {guards.length > 0 && (
        <Section title="Guards">
          <ul className="verdicts">
            {guards.map(({ place, ...guard }) => (
              <Verdict key={place} {...guard} />
            ))}
          </ul>
        </Section>
      )}
      {bids.length > 0 && (
        <Section title="Bids">
          <ul className="verdicts">
            {bids.map((bid) => (
              <Verdict key={bid.name} {...bid} />
            ))}
          </ul>
        </Section>
      )}
      {causes.length > 0 && (
        <Section title="Caused by">
          {causes.map((cause) => (
            <RecordRow key={cause.position} record={cause} named />
          ))}
        </Section>
      )}
      {values.length > 0 && (
        <Section title="Values then">
          <Values values={values} />
        </Section>
      )}
      <Section title="Record">
        <Facts record={record} />
      </Section>
    </>
  );
}
