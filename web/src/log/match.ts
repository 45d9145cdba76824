import type { Question } from "../api/connection";
import { Kind } from "../api/schema";
import { parseSearch } from "../view/search";
import type { View } from "../view/view";

/** The log's choices of kind. With none, the server leaves out the values that the game changed. */
export const KIND_FILTERS = [
  { name: "", label: "All kinds", kinds: [] },
  {
    name: "transitions",
    label: "Transitions",
    kinds: [Kind.BEGAN, Kind.TRANSITION, Kind.REWIND, Kind.ENDED],
  },
  { name: "refusals", label: "Refusals", kinds: [Kind.REFUSAL] },
  { name: "values", label: "Values", kinds: [Kind.VALUE] },
  { name: "stops", label: "Breaks", kinds: [Kind.BREAK, Kind.PAUSED, Kind.RESUMED] },
  { name: "bookmarks", label: "Bookmarks", kinds: [Kind.BOOKMARK] },
];

/** The records that the log shows, and that stepping goes through. */
export function logMatch(view: View): NonNullable<Question<"records">["match"]> {
  const { terms, machine } = parseSearch(view.filter ?? "", ["chart", "event", "state", "from", "to"]);
  const kinds = KIND_FILTERS.find(({ name }) => name === view.kinds)?.kinds ?? [];
  // A bookmark belongs to no machine.
  const everywhere = view.log === "all" || view.kinds === "bookmarks" || machine !== "";
  return { ...(everywhere ? { machine } : { machine: view.machine, chart: view.chart }), ...terms, kinds };
}
