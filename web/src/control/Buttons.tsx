import { ArrowLeft, Maximize2, PinOff } from "lucide-react";
import { IconButton } from "../ui/parts";
import { useGame } from "../view/feeds";
import { navigate, useView, view } from "../view/navigation";
import { type PinnedCommand, pinnedCommands, togglePin } from "../view/preferences";
import { useStore } from "../view/store";
import { argumentsOf, OutcomeLine } from "./CommandButton";
import { command, useLiveBlocker, useOutcome } from "./commands";

function BigButton({ pin }: { pin: PinnedCommand }) {
  const blocker = useLiveBlocker();
  const { outcome, attempt } = useOutcome();
  const { verb, machine, chart, name, data } = pin;
  return (
    <div className="big">
      <button
        type="button"
        disabled={blocker !== undefined}
        title={blocker}
        onClick={() => attempt(async () => command(verb, { machine, chart, ...argumentsOf(pin) }))}
      >
        <strong className="name">{name}</strong>
        <span>
          {verb} {data} {verb === "send" ? "to" : "on"} {machine || `every ${chart}`}
        </span>
      </button>
      <OutcomeLine outcome={outcome} />
    </div>
  );
}

/** The open game's pinned commands, at the top of the control panel. */
export function PinnedButtons() {
  const game = useGame();
  const own = useStore(pinnedCommands).filter((pin) => pin.game === game);
  if (own.length === 0) return null;
  return (
    <div className="pinned-commands">
      {own.map((pin) => (
        <div className="row" key={JSON.stringify(pin)}>
          <BigButton pin={pin} />
          <IconButton
            icon={PinOff}
            label={`Unpin ${pin.verb} ${pin.name}`}
            onClick={() => togglePin(pinnedCommands, pin)}
          />
        </div>
      ))}
      <button
        type="button"
        className="link"
        onClick={() =>
          navigate({ recording: view.get().recording, page: "buttons", buttons: JSON.stringify(own) })
        }
      >
        <Maximize2 /> Open as a page of buttons
      </button>
    </div>
  );
}

/** The commands in a link, which anyone may have written. */
function parseButtons(text: string): PinnedCommand[] {
  const sound = (pin: PinnedCommand) =>
    (pin.verb === "send" || pin.verb === "force") &&
    [pin.machine, pin.chart, pin.name, pin.data].every((field) => typeof field === "string");
  try {
    return JSON.parse(text).filter(sound);
  } catch {
    return [];
  }
}

/** Nothing but big buttons. Its link holds them, so it can be opened on another device. */
export function Buttons() {
  const buttons = parseButtons(useView("buttons") ?? "[]");
  const blocker = useLiveBlocker();
  return (
    <div className="buttons-page">
      {blocker && <p className="notice">{blocker}</p>}
      {buttons.map((pin) => (
        <BigButton key={JSON.stringify(pin)} pin={pin} />
      ))}
      {buttons.length === 0 && (
        <p className="empty">This link holds no buttons. Pin a command in the Control panel.</p>
      )}
      <button type="button" className="link" onClick={() => navigate({ recording: view.get().recording })}>
        <ArrowLeft /> Back to the dashboard
      </button>
    </div>
  );
}
