// Which recordings an analysis reads: the open one, or all that share its build, its game or one of its tags.
// On the recordings page, it reads those that pass the filter.
import type { Question } from "../api/connection";
import type { RecordingInfo } from "../api/schema";
import { useFilter } from "../games/filter";
import { recordingFeed, useRecordingId, useRecordings } from "../view/feeds";
import { changeView, useView } from "../view/navigation";
import { useStore } from "../view/store";

export type Selection = NonNullable<Question<"findings">["among"]>;

/** Analyses are followed with this rest, in milliseconds, since each looks at every machine. */
export const ANALYSIS_PACE = 1000;

function scopesOf(info: RecordingInfo | undefined): [key: string, label: string, among: Selection][] {
  if (!info) return [];
  const { game, build, tags } = info;
  const scopes: ReturnType<typeof scopesOf> = [];
  if (build) scopes.push(["build", `All recordings of build ${build}`, { game, build }]);
  if (game) scopes.push(["game", `All recordings of ${game}`, { game }]);
  for (const [name, value] of Object.entries(tags).sort()) {
    scopes.push([`tag:${name}`, `All recordings with ${name}: ${value}`, { game, tags: { [name]: value } }]);
  }
  return scopes;
}

/** Whether a recording is open, with its selection and shared answers. */
export function useInRecording() {
  const page = useView("page");
  const missing = useStore(recordingFeed, ({ error }) => error !== undefined);
  return useView("recording") !== undefined && page !== "games" && !missing;
}

export function useScope() {
  const recording = useRecordingId();
  const key = useView("among");
  const scopes = scopesOf(useRecordings().find(({ id }) => id.startsWith(recording)));
  const filtered = useFilter().among;
  const among = useInRecording() ? scopes.find(([name]) => name === key)?.[2] : filtered;
  return { scopes, key: among ? key : "", question: among ? { among } : { recording } };
}

export function ScopePicker() {
  const { scopes, key } = useScope();
  return (
    <select
      aria-label="Recordings to read"
      value={key}
      onChange={({ target }) => changeView({ among: target.value })}
    >
      <option value="">This recording</option>
      {scopes.map(([name, label]) => (
        <option key={name} value={name}>
          {label}
        </option>
      ))}
    </select>
  );
}
