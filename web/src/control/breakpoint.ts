import { call } from "../api/connection";
import { Breakpoint_Action as Action, type Breakpoint } from "../api/schema";
import { kindWords, reasonWords } from "../log/words";
import { recordingFeed } from "../view/feeds";
import { formatValue } from "../view/format";
import type { Outcome } from "./commands";
import { type NewBreakpoint, OPERATORS } from "./input";

export const ACTIONS = new Map([
  [Action.PAUSE_MACHINE, "Pause the machine"],
  [Action.PAUSE_ALL, "Pause all machines"],
  [Action.HOOK, "Call the pause hook"],
  [Action.TRAP, "Trap into the debugger"],
]);

export async function addBreakpoint(breakpoint: NewBreakpoint): Promise<Outcome> {
  const { error } = await call("addBreakpoint", { game: recordingFeed.get().data?.game, breakpoint });
  return error ? { tone: "bad", text: error } : { tone: "good", text: "Breakpoint added" };
}

export function describeBreakpoint({ match, condition, hitCount }: Breakpoint): string {
  const operator = [...OPERATORS].find(([, op]) => op === condition?.op)?.[0];
  const parts = [
    match?.machine || (match?.chart ? `any ${match.chart}` : "any machine"),
    match?.kinds.map(kindWords).join(" or "),
    match?.enters && `enters ${match.enters}`,
    match?.exits && `exits ${match.exits}`,
    match?.state && `in ${match.state}`,
    match?.from && `from ${match.from}`,
    match?.to && `to ${match.to}`,
    match?.event && `on ${match.event}`,
    match?.reason && `(${reasonWords(match.reason)})`,
    condition && `if ${condition.name} ${operator} ${formatValue(condition.value)}`,
    hitCount > 1 && `from hit ${hitCount}`,
  ];
  return parts.filter(Boolean).join(" ");
}
