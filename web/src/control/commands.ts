import { useRef, useState } from "react";
import { useRoleBlocker } from "../access/identity";
import { call, connection, type Question, type Result, SENDER } from "../api/connection";
import { Reason } from "../api/schema";
import { reasonWords } from "../log/words";
import { leafName } from "../view/colours";
import { machineFeed, recordingFeed } from "../view/feeds";
import { formatCount } from "../view/format";
import { useView, view } from "../view/navigation";
import { useStore } from "../view/store";

export type Verb = "send" | "force" | "set" | "pause" | "resume" | "step";

export interface Outcome {
  tone: "good" | "warn" | "bad" | "muted";
  text: string;
}

/** What all the machines that a command reached made of it, in one line. */
function outcomeOf(verb: Verb, { data, error }: Result<Verb>): Outcome {
  if (!data) return { tone: "bad", text: error ?? "" };
  const [only, ...more] = data.results;
  if (!only) return { tone: "warn", text: "It reached no machine." };
  if (more.length === 0) {
    if (!only.taken) return { tone: "warn", text: only.message || reasonWords(only.reason) };
    const moved = (verb === "send" || verb === "force") && only.states.length > 0;
    return { tone: "good", text: moved ? `Taken →  ${only.states.map(leafName).join(", ")}` : "Done" };
  }
  const counts = new Map<Reason, number>();
  for (const { taken, reason } of data.results) {
    const key = taken ? Reason.UNSPECIFIED : reason;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const parts = [...counts].sort(([one], [other]) => one - other);
  return {
    tone: counts.has(Reason.UNSPECIFIED) ? "good" : "warn",
    text: parts
      .map(([reason, count]) => `${formatCount(count)} ${reason ? reasonWords(reason) : "taken"}`)
      .join(", "),
  };
}

/** Runs something on the server, and keeps the outcome of the latest run. */
export function useOutcome() {
  const [outcome, setOutcome] = useState<Outcome>();
  const runs = useRef(0);
  async function attempt(work: () => Promise<Outcome | undefined>) {
    const run = ++runs.current;
    setOutcome({ tone: "muted", text: "Waiting…" });
    const result = await work().catch((error: Error): Outcome => ({ tone: "bad", text: error.message }));
    if (run === runs.current) setOutcome(result);
  }
  return { outcome, attempt };
}

/** The machine on show, by its id, or else the selected chart. */
export function selectedTarget() {
  const { chart } = view.get();
  // With no machine on show, "#0" is refused, where an empty name would mean the whole game.
  return chart === undefined ? { machine: `#${machineFeed.get().data?.machines[0]?.id ?? 0}` } : { chart };
}

export async function command(verb: Verb, question: Omit<Question<"send">, "$typeName">): Promise<Outcome> {
  return outcomeOf(verb, await call(verb, { ...question, recording: view.get().recording, by: SENDER }));
}

/** Why nothing can be asked of the open game, now or in its next run, if so. */
export function useGameBlocker(): string | undefined {
  const open = useStore(connection) === "open";
  const allowed = useStore(recordingFeed, ({ data }) => data?.allowControl);
  const role = useRoleBlocker("control");
  if (!open) return "The server cannot be reached.";
  if (role) return role;
  if (allowed === undefined) return "The recording is still loading.";
  return allowed ? undefined : "The game has not opted in. Create its Scope with .allow_control = true.";
}

/** Why no command can run now, if so. */
export function useLiveBlocker(): string | undefined {
  const game = useGameBlocker();
  const over = useStore(
    recordingFeed,
    ({ data }) => data && !data.live && (data.ended ? "has ended" : "is not connected"),
  );
  const past = useView("time") !== undefined;
  if (over) return `The game ${over}.`;
  return game ?? (past ? "This is a past moment. Go live to control the game." : undefined);
}

/** Why this command cannot be given to the selection, if so. */
export function useBlocker(verb: Verb): string | undefined {
  const live = useLiveBlocker();
  const whole = useView("chart") !== undefined;
  const own = useStore(machineFeed, ({ data }) => {
    const machine = data?.machines[0];
    if (!machine) return "No running machine is selected.";
    const feature = verb === "resume" || verb === "step" ? "pause" : verb;
    return feature === "set" || machine.supports?.[feature]
      ? undefined
      : `This machine does not support ${feature}.`;
  });
  return live ?? (whole ? undefined : own);
}
