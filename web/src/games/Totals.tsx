import { Analysis } from "../analysis/Analysis";
import { formatCompact, formatDuration, plural } from "../view/format";
import { changeView } from "../view/navigation";
import { choicesOf, FACETS, useFilter } from "./filter";

export function Filters() {
  const { all, filter } = useFilter();
  return (
    <div className="row wrap facets">
      {FACETS.map((facet) => (
        <select
          key={facet}
          aria-label={`Filter by ${facet}`}
          value={filter[facet] ?? ""}
          onChange={({ target }) => changeView({ [facet]: target.value })}
        >
          <option value="">Any {facet}</option>
          {choicesOf(all, filter, facet).map((choice) => (
            <option key={choice} value={choice}>
              {facet === "build" ? `build ${choice}` : choice}
            </option>
          ))}
        </select>
      ))}
    </div>
  );
}

/** What the recordings that pass the filter add up to. */
export function Totals() {
  const { matching, among } = useFilter();
  if (matching.length === 0) return <p className="empty">No recording matches.</p>;
  const time = matching.reduce((sum, info) => sum + info.time, 0);
  const transitions = matching.reduce((sum, info) => sum + info.transitions, 0n);
  return (
    <section className="totals stack" aria-label="Totals">
      <p>
        <strong>{plural(matching.length, "recording")}</strong>{" "}
        <small>
          {formatDuration(time)} · {formatCompact(transitions)} transitions
        </small>
      </p>
      {among ? (
        <Analysis />
      ) : (
        <p className="hint">Choose a game to add up its findings and coverage, or to compare two builds.</p>
      )}
    </section>
  );
}
