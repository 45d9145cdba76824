// The ways in which any view moves the one selection and the one time cursor.
import { call } from "../api/connection";
import { Kind } from "../api/schema";
import { logMatch } from "../log/match";
import { endShowing, type Window, wholeSpan, windowOf, zoomed } from "../timeline/window";
import { latestTime, momentFeed, recordingFeed } from "./feeds";
import { changeView, view } from "./navigation";
import { joined } from "./store";
import { toMicrosecond } from "./view";

export function selectMachine(id: bigint) {
  changeView({ machine: `#${id}`, chart: undefined, position: undefined });
}

export function selectChart(id: number) {
  changeView({ chart: `#${id}`, machine: undefined, position: undefined });
}

export function toggleLargeGraph() {
  changeView({ large: view.get().large ? undefined : "graph" });
}

export const currentWindow = (): Window =>
  windowOf(view.get(), latestTime(), recordingFeed.get().data?.live ?? false);

export const onWindowMove = (listener: () => void) =>
  joined(view.subscribe(listener), recordingFeed.subscribe(listener));

/** Moves the cursor, and stops the timeline where the cursor can be seen. */
export function goToTime(seconds: number, position?: bigint) {
  const time = toMicrosecond(Math.min(Math.max(seconds, 0), latestTime()));
  const window = currentWindow();
  changeView({
    time,
    position: position === undefined ? undefined : Number(position),
    span: window.end - window.start,
    end: endShowing(window, time),
  });
}

export function selectRecord(record: { time: number; position: bigint; machineId: bigint; kind: Kind }) {
  // A gap stands for records that do not exist, so there is none to inspect.
  if (record.kind === Kind.GAP) return goToTime(record.time);
  // In a view of a whole chart the selection stays, so that stepping goes on through all its machines.
  if (record.machineId !== 0n && view.get().chart === undefined) selectMachine(record.machineId);
  goToTime(record.time, record.position);
  changeView({ tab: "inspect" });
}

export function followLatest() {
  changeView({ time: undefined, position: undefined, end: undefined });
}

export function toggleFollowing() {
  if (view.get().time === undefined) goToTime(latestTime());
  else followLatest();
}

/** Selects the record before or after the cursor, of those that the log shows. */
export async function stepRecord(backward: boolean) {
  const current = view.get();
  const selected = current.position === undefined ? undefined : BigInt(current.position + (backward ? 0 : 1));
  if (current.time === undefined && !backward) return;
  const cursor = current.time === undefined ? undefined : (selected ?? momentFeed.get().data?.position);
  const question = {
    recording: current.recording,
    match: logMatch(current),
    backward,
    limit: 1,
    unfolded: true,
  };
  let [record] = (await call("records", { ...question, cursor })).data?.records ?? [];
  if (record?.kind === Kind.GAP) {
    const beyond = backward ? record.position : record.position + record.count;
    [record] = (await call("records", { ...question, cursor: beyond })).data?.records ?? [];
  }
  if (record) selectRecord(record);
}

/** Zooms about a time; by default the cursor. A timeline that follows the recording goes on doing so. */
export function zoomTimeline(factor: number, about = view.get().time) {
  const before = currentWindow();
  const { start, end } = zoomed(before, factor, about ?? (before.start + before.end) / 2, latestTime());
  const following = view.get().end === undefined && recordingFeed.get().data?.live;
  changeView({ span: end - start, end: following ? undefined : end });
}

export function panTimeline(widths: number) {
  const { start, end } = currentWindow();
  const span = end - start;
  changeView({ span, end: Math.max(span, Math.min(end + widths * span, latestTime() + span / 2)) });
}

export function fitTimeline() {
  changeView({ span: wholeSpan(latestTime()), end: undefined });
}
