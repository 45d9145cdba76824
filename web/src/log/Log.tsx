import { useVirtualizer } from "@tanstack/react-virtual";
import { Layers, ListFilter } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { useQuery } from "../api/useQuery";
import { IconButton, Problem } from "../ui/parts";
import { momentFeed, useIsLive, useListPace, useRecordingId } from "../view/feeds";
import { changeView, useView, view } from "../view/navigation";
import { useStore } from "../view/store";
import { KIND_FILTERS, logMatch } from "./match";
import { RecordRow } from "./RecordRow";

const ROW_HEIGHT = 25;
const PAGE = 60;

const Filters = memo(() => {
  const all = useView("log") === "all";
  return (
    <>
      <label className="search">
        <ListFilter />
        <input
          type="search"
          aria-label="Filter the log"
          placeholder="event: from: to:"
          value={useView("filter") ?? ""}
          onChange={({ target }) => changeView({ filter: target.value })}
        />
      </label>
      <select
        aria-label="Kind of record"
        value={useView("kinds") ?? ""}
        onChange={({ target }) => changeView({ kinds: target.value })}
      >
        {KIND_FILTERS.map(({ name, label }) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
      <IconButton
        icon={Layers}
        label="Show every machine's records"
        aria-pressed={all}
        onClick={() => changeView({ log: all ? undefined : "all" })}
      />
    </>
  );
});

/** Newest first. It follows the end of the recording, or else shows a page on each side of an anchor. */
export function Log() {
  const recording = useRecordingId();
  const live = useIsLive();
  const matchKey = useStore(view, (current) => JSON.stringify(logMatch(current)));
  const match: ReturnType<typeof logMatch> = JSON.parse(matchKey);
  const named = useView("machine") !== match.machine || !match.machine;
  const past = useView("time") !== undefined;
  const cursor = useStore(momentFeed, ({ data, asked }) => (past && asked?.at ? data?.position : undefined));
  const [anchor, setAnchor] = useState<bigint>();
  // Rows that move cannot be clicked, so they hold still under the pointer.
  const [held, setHeld] = useState(false);

  const pace = useListPace(2);
  const page = { recording, match, cursor: anchor, limit: PAGE };
  const older = useQuery(
    "records",
    { ...page, backward: true },
    anchor === undefined && !held && !past ? pace : undefined,
  );
  const newer = useQuery("records", anchor === undefined ? undefined : page);
  const after = newer.asked?.cursor === older.asked?.cursor ? newer.data : undefined;
  const rows = [...(after?.records.toReversed() ?? []), ...(older.data?.records ?? [])];
  const atCursor = cursor === undefined ? -1 : rows.findIndex(({ position }) => position < cursor);

  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new cursor or filter moves the anchor.
  useEffect(() => {
    const inside = atCursor > 0 && JSON.stringify(older.asked?.match) === matchKey;
    if (!inside) setAnchor(cursor);
  }, [cursor, matchKey]);
  const landing = atCursor >= 0 ? atCursor : (after?.records.length ?? 0);
  const landingKey = `${cursor} ${older.asked?.cursor} ${after?.records.length}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: a growing log must not undo the user's scrolling.
  useEffect(() => {
    if (list.scrollRect?.height && rows.length > 0) list.scrollToIndex(landing);
  }, [landingKey]);

  const turn = (label: string, to: bigint) => (
    <button type="button" className="link" onClick={() => setAnchor(to)}>
      {label}
    </button>
  );
  const following = anchor === undefined && !held;
  return (
    <section className="panel log" aria-label="Log">
      <div className="bar">
        <h2>Log</h2>
        <Filters />
      </div>
      <Problem>{older.error}</Problem>
      {older.data && rows.length === 0 && <p className="empty">No record matches.</p>}
      <div
        className="scroller"
        ref={scroller}
        onPointerEnter={() => setHeld(true)}
        onPointerLeave={() => setHeld(false)}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const record = rows[index];
            return (
              record && (
                <div
                  className={index === atCursor ? "virtual at-cursor" : "virtual"}
                  key={`${record.position} ${record.kind}`}
                  style={{ top: start, height: ROW_HEIGHT }}
                >
                  <RecordRow record={record} named={named} />
                </div>
              )
            );
          })}
        </div>
      </div>
      <div className="log-foot">
        {older.data?.more && turn("Older", older.data.cursor)}
        {after?.more && turn("Newer", after.cursor)}
        {!past && anchor !== undefined && (
          <button type="button" className="link" onClick={() => setAnchor(undefined)}>
            Latest
          </button>
        )}
        <small>{live && !past && !following && "Held still"}</small>
      </div>
    </section>
  );
}
