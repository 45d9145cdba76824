import { type Bookmark, type Gap, Kind } from "../api/schema";
import type { Track } from "./tracks";
import type { Window } from "./window";

/** All that the timeline's canvas shows. */
export interface Scene {
  window: Window;
  width: number;
  height: number;
  scroll: number;
  latest: number;
  cursor?: number;
  /** The selected record and machine. */
  position?: number;
  machine?: bigint;
  tracks: Track[];
  gaps: Gap[];
  bookmarks: Bookmark[];
}

export const xOf = ({ window, width }: Scene, time: number) =>
  ((time - window.start) / (window.end - window.start)) * width;

export const timeAt = ({ window, width }: Scene, x: number) =>
  window.start + (x / width) * (window.end - window.start);

/** A span's least width, so that a state with no length can be seen and picked. */
export const SLIVER = 3;

/** Each kind of mark has a shape of its own, as well as a colour. Paths are centred on the origin. */
export const MARKS: Partial<
  Record<Kind, { name: string; path: string; tone: "bad" | "accent" | "warn" | "muted" }>
> = {
  [Kind.REFUSAL]: { name: "refusal", path: "M-4.5 -3.5H4.5L0 4.5Z", tone: "warn" },
  [Kind.COMMAND]: { name: "command", path: "M0 -5L5 0L0 5L-5 0Z", tone: "accent" },
  [Kind.BREAK]: { name: "breakpoint", path: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0", tone: "bad" },
  [Kind.PAUSED]: { name: "pause", path: "M-4 -4h3v8h-3ZM1 -4h3v8h-3Z", tone: "muted" },
  [Kind.RESUMED]: { name: "resume", path: "M-3 -4L4 0L-3 4Z", tone: "muted" },
  [Kind.REWIND]: { name: "rewind", path: "M3 -4L-4 0L3 4Z", tone: "accent" },
  [Kind.HANDLED]: { name: "handled event", path: "M-2.5 -2.5h5v5h-5Z", tone: "muted" },
};
