import { changeView, useView } from "../view/navigation";
import { Check } from "./Check";
import { Coverage } from "./Coverage";
import { Diff } from "./Diff";
import { Findings } from "./Findings";
import { ScopePicker, useInRecording, useScope } from "./scope";

const PARTS = [
  ["findings", "Findings", Findings],
  ["coverage", "Coverage", Coverage],
  ["diff", "Diff", Diff],
  ["check", "Check", Check],
] as const;

export function Analysis() {
  const chosen = useView("analysis");
  const inRecording = useInRecording();
  const { question } = useScope();
  // Reading a whole shelf of recordings takes time, so it waits to be asked for.
  const [part, , Body] = PARTS.find(([name]) => name === chosen) ?? (inRecording ? PARTS[0] : []);
  return (
    <>
      <div className="analysis-parts">
        {PARTS.map(([name, label]) => (
          <button
            type="button"
            className="tab"
            key={name}
            aria-current={name === part}
            onClick={() => changeView({ analysis: name === part && !inRecording ? undefined : name })}
          >
            {label}
          </button>
        ))}
      </div>
      {inRecording && <ScopePicker />}
      {Body && <Body key={JSON.stringify(question)} />}
    </>
  );
}
