// The recordings page's filter, by game, build and tag.
import type { Selection } from "../analysis/scope";
import type { RecordingInfo } from "../api/schema";
import { useRecordings } from "../view/feeds";
import { useView } from "../view/navigation";

export const FACETS = ["game", "build", "tag"] as const;
export type Facet = (typeof FACETS)[number];
type Filter = Partial<Record<Facet, string>>;

const tagLabel = ([name, value]: [string, string]) => `${name}: ${value}`;

function valuesOf(info: RecordingInfo, facet: Facet): string[] {
  return facet === "tag" ? Object.entries(info.tags).map(tagLabel) : [info[facet]].filter(Boolean);
}

const passes = (info: RecordingInfo, filter: Filter) =>
  FACETS.every((facet) => !filter[facet] || valuesOf(info, facet).includes(filter[facet]));

/** What a facet can be set to, given the other two. Recordings are newest first, and so are these. */
export function choicesOf(all: RecordingInfo[], filter: Filter, facet: Facet): string[] {
  const others = all.filter((info) => passes(info, { ...filter, [facet]: undefined }));
  return [...new Set([...others.flatMap((info) => valuesOf(info, facet)), filter[facet] || []].flat())];
}

/** The same recordings as the server picks them. Those of different games do not add up. */
function selectionOf(matching: RecordingInfo[], { build, tag }: Filter): Selection | undefined {
  const [first] = matching;
  if (!first?.game || matching.some(({ game }) => game !== first.game)) return undefined;
  const tags = Object.fromEntries(Object.entries(first.tags).filter((each) => tagLabel(each) === tag));
  return { game: first.game, build, tags };
}

export function useFilter() {
  const all = useRecordings();
  const filter: Filter = { game: useView("game"), build: useView("build"), tag: useView("tag") };
  const matching = all.filter((info) => passes(info, filter));
  return { all, filter, matching, among: selectionOf(matching, filter) };
}
