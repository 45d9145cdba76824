// Records and outcomes in the user's words.
import { Cause, Kind, Reason, type Record } from "../api/schema";
import { leafName } from "../view/colours";
import { formatValue, plural } from "../view/format";

/** REASON_ALREADY_THERE reads "already there". */
export const reasonWords = (reason: Reason) =>
  (Reason[reason] ?? "refused").toLowerCase().replaceAll("_", " ");

export const kindWords = (kind: Kind) => (Kind[kind] ?? "record").toLowerCase();

/** What happened, in a few words. */
export function headline(record: Record): string {
  const [from, to] = [leafName(record.from), leafName(record.to)];
  switch (record.kind) {
    case Kind.BEGAN:
      return to ? `began in ${to}` : "began";
    case Kind.TRANSITION:
      return from && to ? `${from} → ${to}` : to ? `entered ${to}` : `left ${from}`;
    case Kind.REWIND:
      return `rewound to ${to || "no state"}`;
    case Kind.REFUSAL:
      return `${record.event || to || record.text || "request"} refused`;
    case Kind.HANDLED:
      return `${record.event || "event"} handled`;
    case Kind.VALUE:
      return `${record.text} = ${formatValue(record.value)}`;
    case Kind.BREAK:
      return `breakpoint: ${record.text}`;
    case Kind.GAP:
      return `gap of ${plural(record.count, "record")}`;
    case Kind.COMMAND:
    case Kind.BOOKMARK:
      return record.text;
    default:
      return kindWords(record.kind);
  }
}

const sourceLine = ({ file, line }: Record) => (file ? `${file.split(/[\\/]/).at(-1)}:${line}` : "");

/** What set the record off. */
export function causeWords(record: Record): string {
  switch (record.cause) {
    case Cause.TIMER:
      return "timer";
    case Cause.CODE:
      return sourceLine(record) || "code";
    case Cause.BID:
      return `bid on ${record.event}`;
    case Cause.COMMAND:
      return "forced";
    case Cause.ALWAYS:
      return "eventless";
    default:
      return record.event;
  }
}

/** Why it happened, or for a refusal why nothing did. */
export function explanation(record: Record): string {
  if (record.kind !== Kind.REFUSAL) return causeWords(record);
  const failed = record.guards.filter(({ passed }) => !passed).map(({ name }) => name);
  return failed.length > 0 ? `[${failed.join(", ")}]` : reasonWords(record.reason);
}
