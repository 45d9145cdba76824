import { Pin } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton } from "../ui/parts";
import { useChart, useGame, useMachine } from "../view/feeds";
import { useView } from "../view/navigation";
import { isPinned, type PinnedCommand, pinnedCommands, togglePin } from "../view/preferences";
import { useStore } from "../view/store";
import { command, type Outcome, selectedTarget, useBlocker, useOutcome } from "./commands";
import { readPayload } from "./input";

export function OutcomeLine({ outcome }: { outcome?: Outcome }) {
  return <output className={`outcome ${outcome?.tone ?? ""}`}>{outcome?.text}</output>;
}

/** The fields of a send or force. */
export const argumentsOf = ({ verb, name, data }: Pick<PinnedCommand, "verb" | "name" | "data">) => ({
  ...(verb === "send" ? { event: name } : { state: name }),
  data: readPayload(data),
});

interface Props {
  verb: PinnedCommand["verb"];
  /** The event or state. */
  name: string;
  data?: string;
  /** Spells out why it is disabled, where nothing nearby does. */
  explain?: boolean;
  /** The click that showed this button was already a press of it. */
  pressed?: boolean;
  children: ReactNode;
}

/** Sends or forces, to the selection, and shows the outcome beside itself. */
export function CommandButton({ verb, name, data = "", explain, pressed, children }: Props) {
  const blocker = useBlocker(verb);
  const { outcome, attempt } = useOutcome();
  const press = () =>
    attempt(async () => command(verb, { ...selectedTarget(), ...argumentsOf({ verb, name, data }) }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: a command must run once only.
  useEffect(() => {
    if (pressed && !blocker) press();
  }, []);

  const machine = useMachine((shown) => shown.name) ?? "";
  const chartName = useChart().latest?.name ?? "";
  const chart = useView("chart") === undefined ? "" : chartName;
  const pin: PinnedCommand = { game: useGame(), machine, chart, verb, name, data };
  const pinned = useStore(pinnedCommands, (all) => isPinned(all, pin));
  return (
    <div className="command">
      <button type="button" disabled={blocker !== undefined} title={blocker} onClick={press}>
        <span className="name">{children}</span>
      </button>
      <IconButton
        icon={Pin}
        className="pin"
        label={`Pin ${verb} ${name}`}
        title="Make this a big button"
        aria-pressed={pinned}
        disabled={!pin.machine && !pin.chart}
        onClick={() => togglePin(pinnedCommands, pin)}
      />
      <OutcomeLine outcome={explain && blocker ? { tone: "muted", text: blocker } : outcome} />
    </div>
  );
}
