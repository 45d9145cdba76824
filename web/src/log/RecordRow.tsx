import { memo } from "react";
import { Kind, type Record } from "../api/schema";
import { selectRecord } from "../view/actions";
import { stateColour } from "../view/colours";
import { chartsFeed } from "../view/feeds";
import { formatCount, formatTime } from "../view/format";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";
import { explanation, headline, kindWords } from "./words";

const ENTERING = [Kind.BEGAN, Kind.TRANSITION, Kind.REWIND];

function Row({ record, named }: { record: Record; named: boolean }) {
  const selected = useView("position") === Number(record.position);
  const colour = useStore(chartsFeed, ({ data }) => {
    const chart = ENTERING.includes(record.kind)
      ? data?.charts.find(({ name }) => name === record.chart)
      : undefined;
    const state = chart?.states.find(({ path }) => path === record.to);
    return state && stateColour(state);
  });
  return (
    <button
      type="button"
      className={`record ${kindWords(record.kind)}`}
      aria-current={selected}
      onClick={() => selectRecord(record)}
    >
      <time>{formatTime(record.time)}</time>
      <i className="dot" style={{ background: colour }} />
      {named && <small className="name who">{record.machine}</small>}
      <span className="name what">{headline(record)}</span>
      {record.kind === Kind.REFUSAL && record.count > 1n && (
        <span className="label">×{formatCount(record.count)}</span>
      )}
      <small className="name why">
        {explanation(record)}
        {record.by && ` by ${record.by}`}
      </small>
    </button>
  );
}

/** A record never changes, but for the count of a folded one. */
export const RecordRow = memo(
  Row,
  (before, after) =>
    before.record.position === after.record.position &&
    before.record.count === after.record.count &&
    before.named === after.named,
);
