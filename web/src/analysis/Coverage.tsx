import type { ChartCoverage, Covered } from "../api/schema";
import { useFeed, useQuery } from "../api/useQuery";
import { Problem, Section } from "../ui/parts";
import { coverageFeed, useChart } from "../view/feeds";
import { formatCompact, formatDuration, plural } from "../view/format";
import { changeView, useView } from "../view/navigation";
import { useStore } from "../view/store";
import { neverRefused } from "./marks";
import { ANALYSIS_PACE, useScope } from "./scope";

const fraction = (part?: Covered) => `${part?.covered ?? 0}/${part?.total ?? 0}`;
/** Rounded down, so that only everything is 100%. */
const formatPercent = (percent: number) => `${Math.floor(percent + 1e-9)}%`;

function holesIn({ states, edges }: ChartCoverage): [name: string, what: string][] {
  const holes: ReturnType<typeof holesIn> = [];
  for (const { path, entered } of states) if (!entered) holes.push([path, "never entered"]);
  for (const edge of edges) {
    if (edge.id && !edge.taken) holes.push([edge.label, "never taken"]);
    if (neverRefused(edge)) holes.push([edge.label, "never refused"]);
  }
  return holes;
}

function TimeInState({ chart }: { chart: string }) {
  const { data } = useQuery("totals", { ...useScope().question, chart }, 5 * ANALYSIS_PACE);
  if (!data?.states.length) return null;
  return (
    <Section title={`Time in state of ${chart}`}>
      <table>
        <thead>
          <tr>
            <th>State</th>
            <th>Stays</th>
            <th>Mean</th>
            <th>Longest</th>
          </tr>
        </thead>
        <tbody>
          {data.states.map(({ state, count, mean, longest }) => (
            <tr key={state}>
              <td>{state}</td>
              <td>{formatCompact(count)}</td>
              <td>{formatDuration(mean)}</td>
              <td>{formatDuration(longest)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Section>
  );
}

/** While this shows, the graph marks what was missed. */
export function Coverage() {
  useFeed(coverageFeed, "coverage", useScope().question, ANALYSIS_PACE);
  const { data, error } = useStore(coverageFeed);
  const named = useView("chart");
  const name = useChart().latest?.name ?? named;
  if (!data) return error ? <Problem>{error}</Problem> : <p className="hint">Reading…</p>;
  const selected = data.charts.find(({ chart }) => chart === name) ?? data.charts[0];
  const holes = selected ? holesIn(selected) : [];
  return (
    <>
      <p className="headline">
        {formatPercent(data.percent)} covered
        {data.recordings.length > 1 && ` in ${plural(data.recordings.length, "recording")}`}
        {data.dropped > 0n && <small>{plural(data.dropped, "record")} dropped</small>}
      </p>
      <table aria-label="Coverage">
        <thead>
          <tr>
            <th>Chart</th>
            <th>States</th>
            <th>Transitions</th>
            <th>Guards</th>
          </tr>
        </thead>
        <tbody>
          {data.charts.map(({ chart, ofStates, ofEdges, ofGuards }) => (
            <tr key={chart}>
              <td>
                <button
                  type="button"
                  className="link"
                  onClick={() => changeView({ chart, machine: undefined })}
                >
                  {chart}
                </button>
              </td>
              <td>{fraction(ofStates)}</td>
              <td>{fraction(ofEdges)}</td>
              <td>{fraction(ofGuards)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {holes.length > 0 && (
        <Section title={`Missed in ${selected?.chart}`}>
          <ul className="verdicts holes" aria-label="Missed">
            {holes.map(([hole, what]) => (
              <li key={hole + what}>
                {hole} <small>{what}</small>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {selected && <TimeInState key={selected.chart} chart={selected.chart} />}
    </>
  );
}
