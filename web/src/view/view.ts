/** Everything that a link must carry to show someone else the same thing. */
export interface View {
  page?: "games" | "buttons";
  recording?: string;
  /** The selection is a machine or else a whole chart, each by "#id" or by name. */
  machine?: string;
  chart?: string;
  /** The time cursor. Without it, the views follow the latest moment. */
  time?: number;
  /** The selected record, which places the cursor among the records of one time. */
  position?: number;
  /** The timeline's width and right edge, in seconds. Without `end`, it follows the recording. */
  span?: number;
  end?: number;
  search?: string;
  sort?: string;
  filter?: string;
  kinds?: string;
  /** "all" widens the log from the selection to the whole game. */
  log?: string;
  /** The side panel's tab, and on a phone the one panel that shows. */
  tab?: string;
  panel?: string;
  /** "graph" gives it the room of the timeline, log and side panel too. */
  large?: string;
  /** The part of the analysis tab, and the recordings that it reads besides this one. */
  analysis?: string;
  among?: string;
  /** The other side of a diff: "build:" and a build, or a recording's id. */
  against?: string;
  /** The recordings page's filter. */
  game?: string;
  build?: string;
  tag?: string;
  /** A chart's id, then those of its collapsed states, joined by dots. */
  collapsed?: string;
  /** The commands on the page of buttons, as JSON. */
  buttons?: string;
}

const TEXTS = [
  "recording",
  "machine",
  "chart",
  "search",
  "sort",
  "filter",
  "kinds",
  "log",
  "tab",
  "panel",
  "large",
  "analysis",
  "among",
  "against",
  "game",
  "build",
  "tag",
  "collapsed",
  "buttons",
] as const;
const NUMBERS = ["time", "position", "span", "end"] as const;

/** Game time is kept to the microsecond. */
export const toMicrosecond = (seconds: number) => Math.round(seconds * 1e6) / 1e6;

/** Reads a URL's fragment. What makes no sense is left out, so a mangled link still opens. */
export function parseView(fragment: string): View {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const view: View = {};
  const page = fields.get("page");
  if (page === "games" || page === "buttons") view.page = page;
  for (const name of TEXTS) {
    const text = fields.get(name);
    if (text) view[name] = text;
  }
  for (const name of NUMBERS) {
    const number = Number(fields.get(name) || Number.NaN);
    if (number >= 0 && number <= Number.MAX_SAFE_INTEGER) view[name] = number;
  }
  if (!Number.isInteger(view.position) || view.time === undefined) delete view.position;
  if (!view.span) delete view.span;
  return view;
}

export function formatView(view: View): string {
  const fields = new URLSearchParams();
  for (const name of ["page", ...TEXTS, ...NUMBERS] as const) {
    const value = view[name];
    if (value === undefined || value === "") continue;
    fields.set(name, `${typeof value === "number" && name !== "position" ? toMicrosecond(value) : value}`);
  }
  return `#${fields}`;
}
