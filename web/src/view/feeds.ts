// The answers that several views share. shell/Feeds.tsx keeps them current.
import type { Question } from "../api/connection";
import type { ChartInfo, MachineInfo, Record } from "../api/schema";
import { newFeed, Pace } from "../api/useQuery";
import { useView } from "./navigation";
import { Store, useStore } from "./store";

export const recordingsFeed = newFeed<"recordings">();
export const recordingFeed = newFeed<"recording">();
/** The charts as they are now, and as they were at a past moment. */
export const chartsFeed = newFeed<"charts">();
export const pastChartsFeed = newFeed<"charts">();
/** The frame, position and gap of the moment on show. */
export const momentFeed = newFeed<"machines">();
export const machineFeed = newFeed<"machines">();
export const whyFeed = newFeed<"why">();
export const findingsFeed = newFeed<"findings">();
/** Empty unless coverage is on show. */
export const coverageFeed = newFeed<"coverage">();
export const breakpointsFeed = newFeed<"breakpoints">();
/** Where a game's machines all ended with it: its last change, which is shown in place of nothing. */
export const lastChangeFeed = newFeed<"records">();

/** The ids of the machines that the list shows, pinned ones first. Each gets a lane. */
export const listedMachines = new Store("");

export const useRecordings = () => useStore(recordingsFeed, ({ data }) => data?.recordings) ?? [];
export const useRecordingId = () => useView("recording") ?? "";
export const useGame = () => useStore(recordingFeed, ({ data }) => data?.game ?? "");
export const useIsLive = () => useStore(recordingFeed, ({ data }) => data?.live ?? false);
export const latestTime = () => recordingFeed.get().data?.time ?? 0;

/** A recording with more live machines than this is a crowd. */
export const CROWD = 100;

/** For views of many machines. A crowd changes faster than anyone reads, so there they take turns. */
export const useListPace = (turn: number) =>
  useStore(recordingFeed, ({ data }) => ((data?.machines ?? 0) > CROWD ? 180 + 37 * turn : Pace.quick));

export type Moment = Question<"machines">["at"];

/** The moment that every view shows. Undefined means the latest. */
export function useMoment(): Moment {
  const time = useView("time");
  const position = useView("position");
  const lastChange = useStore(lastChangeFeed, ({ data }) => data?.records[0]?.position);
  if (position !== undefined) return { at: { case: "position", value: BigInt(position) } };
  if (time !== undefined) return { at: { case: "time", value: time } };
  return lastChange === undefined ? undefined : { at: { case: "position", value: lastChange } };
}

/** One fact about the selected machine. */
export const useMachine = <S>(select: (machine: MachineInfo) => S) =>
  useStore(machineFeed, ({ data }) => (data?.machines[0] ? select(data.machines[0]) : undefined));

export const isChart = ({ id, name }: { id: number; name: string }, selector: string | undefined) =>
  selector === `#${id}` || selector === name;

/** The selected chart, or that of the selected machine, as it is now and at the moment on show. */
export function useChart(): { latest?: ChartInfo; shown?: ChartInfo } {
  const selected = useView("chart");
  const chartId = useMachine((machine) => machine.chartId);
  const find = ({ data }: ReturnType<typeof chartsFeed.get>) =>
    data?.charts.find((chart) => (selected === undefined ? chart.id === chartId : isChart(chart, selected)));
  const latest = useStore(chartsFeed, find);
  const past = useStore(pastChartsFeed, find);
  const hasPast = useStore(pastChartsFeed, ({ data }) => data !== undefined);
  return { latest, shown: hasPast ? past : latest };
}

/** The record that made the selected machine's latest change. */
export function lastEntry({ data }: ReturnType<typeof whyFeed.get>): Record | undefined {
  const records = data?.entries.flatMap((entry) => entry.record ?? []) ?? [];
  return records.sort((one, other) => Number(other.position - one.position))[0];
}
