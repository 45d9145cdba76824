import { type FormEvent, useState } from "react";
import { call, type Result } from "../api/connection";
import type { RuleResult } from "../api/schema";
import { Problem } from "../ui/parts";
import { rules } from "../view/preferences";
import { useStore } from "../view/store";
import { Evidence } from "./Evidence";
import { useScope } from "./scope";

const TONES: Record<string, string> = { pass: "good", fail: "bad", unknown: "warn" };

function Row({ result, several }: { result: RuleResult; several: boolean }) {
  const { verdict, rule, message, recording, violations } = result;
  return (
    <li>
      <p>
        <strong className={TONES[verdict]}>{verdict}</strong> {rule}
      </p>
      <small>
        {message}
        {several && `, in ${recording.slice(0, 8)}`}
      </small>
      {violations.map((violation, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two violations can be alike, and the list never changes.
        <Evidence key={index} spot={{ ...violation, recording }}>
          {violation.message}
        </Evidence>
      ))}
    </li>
  );
}

export function Check() {
  const text = useStore(rules);
  const { question } = useScope();
  const [{ data, error }, setResult] = useState<Result<"check">>({});
  const [running, setRunning] = useState(false);
  async function run(event: FormEvent) {
    event.preventDefault();
    setRunning(true);
    setResult(await call("check", { ...question, rules: text }));
    setRunning(false);
  }
  const several = data?.results[0]?.recording !== data?.results.at(-1)?.recording;
  return (
    <>
      <form className="section rules" onSubmit={run}>
        <textarea
          aria-label="Rules"
          spellCheck={false}
          value={text}
          onChange={({ target }) => rules.set(target.value)}
        />
        <button type="submit" className="primary" disabled={running}>
          Run the check
        </button>
      </form>
      <Problem>{error}</Problem>
      <ul className="results" aria-label="Verdicts">
        {data?.results.map((result) => (
          <Row key={`${result.recording}/${result.line}/${result.rule}`} result={result} several={several} />
        ))}
      </ul>
    </>
  );
}
