import type { ReactNode } from "react";
import { goToTime, selectMachine } from "../view/actions";
import { recordingFeed } from "../view/feeds";
import { formatTime } from "../view/format";
import { navigate, view } from "../view/navigation";

export interface Spot {
  recording: string;
  machineId: bigint;
  time: number;
}

/** Shows a machine at a moment, in whichever recording that is. */
export function jumpTo({ recording, machineId, time }: Spot) {
  if (recording === recordingFeed.get().data?.id) {
    selectMachine(machineId);
    return goToTime(time);
  }
  const { tab, panel, analysis, among, against } = view.get();
  navigate({ recording, machine: `#${machineId}`, time, tab, panel, analysis, among, against });
}

/** A sentence that leads to the moment that it tells of. */
export function Evidence({ spot, title, children }: { spot: Spot; title?: ReactNode; children: ReactNode }) {
  return (
    <button type="button" className="evidence" title="Go to this moment" onClick={() => jumpTo(spot)}>
      <span>
        {title}
        <time>{formatTime(spot.time)}</time>
      </span>
      {children}
    </button>
  );
}
