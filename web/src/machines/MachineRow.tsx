import { Pause, Pin } from "lucide-react";
import { memo } from "react";
import type { MachineInfo } from "../api/schema";
import { IconButton, StateChip } from "../ui/parts";
import { selectMachine } from "../view/actions";
import { useGame, useMachine } from "../view/feeds";
import { formatElapsed } from "../view/format";
import { changeView } from "../view/navigation";
import { isPinned, pins, togglePin } from "../view/preferences";
import { useStore } from "../view/store";

const PinButton = memo(({ name }: { name: string }) => {
  const pin = { game: useGame(), machine: name };
  const pinned = useStore(pins, (all) => isPinned(all, pin));
  return (
    <IconButton
      icon={Pin}
      className="pin"
      label={`Pin ${name}`}
      aria-pressed={pinned}
      onClick={() => togglePin(pins, pin)}
    />
  );
});

export const MachineRow = memo(({ machine, time }: { machine: MachineInfo; time: number }) => {
  const selected = useMachine(({ id }) => id === machine.id) ?? false;
  const [first, ...others] = machine.states;
  const select = () => {
    selectMachine(machine.id);
    changeView({ panel: undefined });
  };
  return (
    <div className={selected ? "machine selected" : "machine"}>
      <button type="button" aria-current={selected} onClick={select}>
        <span className="name" title={machine.name}>
          {machine.name}
        </span>
        {machine.paused && <Pause className="warn" role="img" aria-label="paused" />}
        {first ? <StateChip id={first.id} path={first.path} /> : <small>no state</small>}
        {others.length > 0 && (
          <small title={others.map(({ path }) => path).join(", ")}>+{others.length}</small>
        )}
        <span className="elapsed">
          {first && formatElapsed(time - Math.max(...machine.states.map(({ since }) => since)))}
        </span>
      </button>
      <PinButton name={machine.name} />
    </div>
  );
});
