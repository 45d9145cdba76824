import { Kind, type Record } from "../api/schema";

export type Pause = Pick<Record, "time" | "kind" | "machineId">;

/**
 * How long a machine has run between two times. `pauses` are its own pauses and resumptions and
 * those of the whole game, in order; `pausedAtEnd` says whether it is paused at the later time.
 */
export function runningTime(since: number, until: number, pauses: Pause[], pausedAtEnd: boolean): number {
  if (pauses.length === 0) return pausedAtEnd ? 0 : until - since;
  const first = (id: bigint) => pauses.find(({ machineId }) => machineId === id);
  const holders = new Set(
    pauses.map(({ machineId }) => machineId).filter((id) => first(id)?.kind === Kind.RESUMED),
  );
  let ran = 0;
  let last = since;
  for (const { time, kind, machineId } of pauses) {
    if (holders.size === 0) ran += time - last;
    last = time;
    if (kind === Kind.PAUSED) holders.add(machineId);
    else holders.delete(machineId);
  }
  return pausedAtEnd ? ran : ran + until - last;
}
