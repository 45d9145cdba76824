import type { Finding } from "../api/schema";
import { useQuery } from "../api/useQuery";
import { Problem } from "../ui/parts";
import { findingsFeed } from "../view/feeds";
import { plural } from "../view/format";
import { useStore } from "../view/store";
import { Evidence, jumpTo } from "./Evidence";
import { ANALYSIS_PACE, useScope } from "./scope";

function Row({ finding }: { finding: Finding }) {
  const { kind, chart, machines, recordings, recording, examples } = finding;
  const title = (
    <>
      <strong className="bad">{kind}</strong>
      <small>
        {chart} · {plural(machines, "machine")}
        {recordings > 1 && ` in ${plural(recordings, "recording")}`}
      </small>
    </>
  );
  return (
    <li>
      <Evidence spot={finding} title={title}>
        {finding.message}
      </Evidence>
      {examples.length > 1 && (
        <p className="examples">
          {examples.map(({ id, name, time }) => (
            <button
              type="button"
              className="link"
              key={id}
              onClick={() => jumpTo({ recording, machineId: id, time })}
            >
              {name}
            </button>
          ))}
        </p>
      )}
    </li>
  );
}

export function Findings() {
  const { question } = useScope();
  const own = useStore(findingsFeed);
  const wider = useQuery("findings", question.among ? question : undefined, ANALYSIS_PACE);
  const { data, error } = question.among ? wider : own;
  return (
    <>
      <Problem>{error}</Problem>
      {!error && !data?.findings.length && <p className="hint">{data ? "No findings." : "Reading…"}</p>}
      <ul className="results" aria-label="Findings">
        {data?.findings.map((finding) => (
          <Row key={`${finding.kind}/${finding.chart}/${finding.subject}`} finding={finding} />
        ))}
      </ul>
    </>
  );
}
