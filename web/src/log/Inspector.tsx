import { useState } from "react";
import { Kind } from "../api/schema";
import { useQuery } from "../api/useQuery";
import { Problem, Section } from "../ui/parts";
import { goToTime, selectMachine } from "../view/actions";
import { latestTime, useRecordingId, whyFeed } from "../view/feeds";
import { formatCompact, formatDuration, formatTime } from "../view/format";
import { useView } from "../view/navigation";
import { useStore } from "../view/store";
import { RecordDetails } from "./RecordDetails";
import { RecordRow } from "./RecordRow";
import { headline, reasonWords } from "./words";

const MOST_REFUSALS = 20;

function SelectedRecord({ position }: { position: number }) {
  const { data, error } = useQuery("inspect", { recording: useRecordingId(), position: BigInt(position) });
  if (!data?.record) return <Problem>{error}</Problem>;
  const { record } = data;
  return (
    <>
      <p className="headline">
        {headline(record)}
        {record.kind === Kind.REFUSAL && <small className="warn">{reasonWords(record.reason)}</small>}
      </p>
      <RecordDetails inspection={data} />
    </>
  );
}

/** How the selected machine got to its state, and what it has refused since. */
function Why() {
  const { data, error } = useStore(whyFeed);
  if (!data)
    return error ? <Problem>{error}</Problem> : <p className="empty">Select a machine or a record.</p>;
  const [first] = data.entries;
  return (
    <>
      <Section title="How it got here">
        {data.entries.map(
          ({ record }) => record && <RecordRow key={record.position} record={record} named={false} />,
        )}
        {!first && <p className="hint">{data.lines.join(" ")}</p>}
      </Section>
      <Section title="Refused since">
        {data.refusals.slice(-MOST_REFUSALS).map((record) => (
          <RecordRow key={record.position} record={record} named={false} />
        ))}
        {data.refusals.length === 0 && <p className="hint">Nothing.</p>}
      </Section>
      {first && <RecordDetails inspection={first} />}
    </>
  );
}

function TimeInState({ chart }: { chart: string }) {
  const [countedAt, countAt] = useState(latestTime);
  const end = useView("time") ?? countedAt;
  const { data, error } = useQuery("stats", { recording: useRecordingId(), chart, range: { end } });
  return (
    <Section title={`Time in state, up to ${formatTime(end)}`}>
      <Problem>{error}</Problem>
      <table>
        <thead>
          <tr>
            {["State", "Stays", "Median", "p99", "Longest"].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {data?.charts[0]?.states.map((stays) => (
            <tr key={stays.state}>
              <td>{stays.state}</td>
              <td>{formatCompact(stays.count)}</td>
              <td>{formatDuration(stays.p50)}</td>
              <td>{formatDuration(stays.p99)}</td>
              <td>
                <button
                  type="button"
                  className="link"
                  title={`Go to this stay of ${stays.longestMachine}`}
                  onClick={() => {
                    selectMachine(stays.longestMachineId);
                    goToTime(stays.longestStart);
                  }}
                >
                  {formatDuration(stays.longest)}
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {!data && !error && <progress aria-label="Counting" />}
      {data && end === countedAt && (
        <button type="button" className="link" onClick={() => countAt(latestTime())}>
          Count again
        </button>
      )}
    </Section>
  );
}

export function Inspector() {
  const position = useView("position");
  const chart = useView("chart");
  if (position !== undefined) return <SelectedRecord position={position} />;
  return chart === undefined ? <Why /> : <TimeInState chart={chart} />;
}
