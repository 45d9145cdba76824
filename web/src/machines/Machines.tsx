import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDownUp, Layers, PinOff, Search } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { type MachineInfo, type MachinesReply, MachinesRequest_Order as Order } from "../api/schema";
import { Pace, useQuery } from "../api/useQuery";
import { useKey } from "../shell/Shortcuts";
import { IconButton, Problem } from "../ui/parts";
import { selectChart, selectMachine } from "../view/actions";
import {
  isChart,
  listedMachines,
  machineFeed,
  useGame,
  useListPace,
  useMoment,
  useRecordingId,
} from "../view/feeds";
import { formatCount } from "../view/format";
import { changeView, useView } from "../view/navigation";
import { pins, togglePin } from "../view/preferences";
import { parseSearch } from "../view/search";
import { useStore } from "../view/store";
import { MachineRow } from "./MachineRow";
import { type Group, rowAt, rowOf } from "./rows";

const ROW_HEIGHT = 30;
/** Pages start at multiples of this, and reach one further each way than the eye does. */
const STRIDE = 24;
const MOST_PINNED = 64;

const ORDERS = [
  ["name", "Name", Order.NAME],
  ["state", "State", Order.STATE],
  ["time", "Time in state", Order.TIME_IN_STATE],
  ["id", "Age", Order.ID],
] as const;

function usePinned() {
  const game = useGame();
  const at = useMoment();
  const names = useStore(pins).flatMap((pin) => (pin.game === game ? [pin.machine] : []));
  const question = { recording: useRecordingId(), at, machines: names, limit: MOST_PINNED };
  const { data } = useQuery("machines", names.length > 0 ? question : undefined, at ? undefined : Pace.quick);
  // A name with a wildcard in it matches other machines too.
  const machines = data?.machines.filter(({ name }) => names.includes(name)) ?? [];
  const absent = names.filter((name) => !machines.some((machine) => machine.name === name));
  return { game, machines, absent, time: data?.time ?? 0 };
}

function Pinned({ game, machines, absent, time }: ReturnType<typeof usePinned>) {
  if (machines.length + absent.length === 0) return null;
  return (
    <section className="pinned" aria-label="Pinned machines">
      {machines.map((machine) => (
        <MachineRow key={machine.id} machine={machine} time={time} />
      ))}
      {absent.map((name) => (
        <div className="machine absent" key={name}>
          <span className="name">{name}</span>
          <small>not running</small>
          <IconButton
            icon={PinOff}
            label={`Unpin ${name}`}
            onClick={() => togglePin(pins, { game, machine: name })}
          />
        </div>
      ))}
    </section>
  );
}

const Filters = memo(({ order, descending }: { order: string; descending: boolean }) => {
  const field = useRef<HTMLInputElement>(null);
  const sortBy = (name: string, reversed: boolean) => changeView({ sort: reversed ? `-${name}` : name });
  useKey("/", () => field.current?.select());
  return (
    <div className="filters">
      <label className="search">
        <Search />
        <input
          ref={field}
          type="search"
          aria-label="Search machines"
          placeholder="Name or state:Chase"
          value={useView("search") ?? ""}
          onChange={({ target }) => changeView({ search: target.value })}
          onKeyDown={({ key }) => key === "Enter" && field.current?.blur()}
        />
      </label>
      <select aria-label="Sort by" value={order} onChange={({ target }) => sortBy(target.value, descending)}>
        {ORDERS.map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
      <IconButton
        icon={ArrowDownUp}
        label="Reverse the order"
        aria-pressed={descending}
        onClick={() => sortBy(order, !descending)}
      />
    </div>
  );
});

function ChartHeading({ chart, chartId, machines }: Group) {
  const selected = isChart({ id: chartId, name: chart }, useView("chart"));
  const select = () => {
    selectChart(chartId);
    changeView({ panel: undefined });
  };
  return (
    <button
      type="button"
      className="chart-heading"
      title="Show the whole chart"
      aria-current={selected}
      onClick={select}
    >
      <Layers />
      <span className="name">{chart}</span>
      <small>{formatCount(machines)}</small>
    </button>
  );
}

export function Machines() {
  const search = useView("search") ?? "";
  const sort = useView("sort") ?? "";
  const descending = sort.startsWith("-");
  const [orderName, , order] = ORDERS.find(([name]) => name === sort.replace("-", "")) ?? ORDERS[0];
  const { terms, machine } = parseSearch(search, ["state", "chart"]);
  const at = useMoment();
  const pinned = usePinned();
  const pace = useListPace(0);

  const [page, setPage] = useState({ offset: 0, limit: 3 * STRIDE });
  const filters = { ...terms, machines: machine ? [machine] : [], order, descending };
  const question = { recording: useRecordingId(), at, ...filters, ...page };
  const { data, error, asked } = useQuery("machines", question, at ? undefined : pace);
  const groups: MachinesReply["groups"] = data?.groups ?? [];
  const machineAt = (offset: number): MachineInfo | undefined =>
    data?.machines[offset - (asked?.offset ?? 0)];

  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: (data?.total ?? 0) + groups.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 2,
  });
  const items = list.getVirtualItems();
  const first = rowAt(groups, list.range?.startIndex ?? 0).offset;
  // On a phone the list is hidden, and so has no rows, while the timeline shows.
  const visible = items.length || STRIDE;
  const offset = Math.max(0, Math.floor(first / STRIDE) - 1) * STRIDE;
  const limit = (Math.ceil(visible / STRIDE) + 3) * STRIDE;
  useEffect(() => setPage({ offset, limit }), [offset, limit]);

  const inView = Array.from({ length: visible }, (_, index) => machineAt(first + index) ?? []).flat();
  const listed = [...pinned.machines, ...inView].map(({ id }) => id).join();
  // Lanes would not arrive before the list had moved on, so the timeline waits for it to stop.
  useEffect(() => {
    if (!list.isScrolling) listedMachines.set(listed);
  }, [listed, list.isScrolling]);

  const selected = () => machineFeed.get().data?.machines[0];
  const move = (by: number) => {
    const index = data?.machines.findIndex(({ id }) => id === selected()?.id) ?? -1;
    const target = index < 0 ? first : (asked?.offset ?? 0) + index + by;
    const next = machineAt(target);
    if (!next) return;
    selectMachine(next.id);
    list.scrollToIndex(rowOf(groups, target));
  };
  useKey("j", () => move(1));
  useKey("k", () => move(-1));
  useKey("p", () => {
    const name = selected()?.name;
    if (name !== undefined) togglePin(pins, { game: pinned.game, machine: name });
  });

  return (
    <section className="panel machines" aria-label="Machines">
      <div className="bar">
        <h2>Machines</h2>
        <small>{data && formatCount(data.total)}</small>
      </div>
      <Filters order={orderName} descending={descending} />
      <Pinned {...pinned} />
      <Problem>{error}</Problem>
      {data?.total === 0 && (
        <p className="empty">{search ? "No machine matches." : "No machines at this moment."}</p>
      )}
      <div className="scroller" ref={scroller}>
        <div style={{ height: list.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const row = rowAt(groups, index);
            const shown = row.heading ? undefined : machineAt(row.offset);
            return (
              <div className="virtual" key={index} style={{ top: start, height: ROW_HEIGHT }}>
                {row.heading && <ChartHeading {...row.heading} />}
                {shown && <MachineRow machine={shown} time={data?.time ?? 0} />}
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}
