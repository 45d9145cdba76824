import { Store } from "./store";

/** A store that outlives the page, and that all of this browser's tabs share. */
function remembered<T>(name: string, initial: T): Store<T> {
  const key = `statescope.${name}`;
  const read = (): T => JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
  const store = new Store(read());
  store.subscribe(() => localStorage.setItem(key, JSON.stringify(store.get())));
  addEventListener("storage", (event) => event.key === key && store.set(read()));
  return store;
}

/** Pins go by the names of game and machine, since ids last for one run only. */
export interface Pin {
  game: string;
  machine: string;
}

export interface PinnedCommand extends Pin {
  verb: "send" | "force";
  /** Set in place of `machine` for a command to a whole chart. */
  chart: string;
  /** The event or state. */
  name: string;
  data: string;
}

export const theme = remembered<"light" | "dark" | "">("theme", "");
export const timelineHeight = remembered("timeline-height", 0);
export const rules = remembered("rules", "[[rule]]\nno_findings = true\n");
export const pins = remembered<Pin[]>("pins", []);
export const pinnedCommands = remembered<PinnedCommand[]>("commands", []);

const same = (one: Pin, other: Pin) => JSON.stringify(one) === JSON.stringify(other);

export const isPinned = <T extends Pin>(all: T[], pin: T) => all.some((other) => same(other, pin));

export function togglePin<T extends Pin>(store: Store<T[]>, pin: T) {
  const all = store.get();
  store.set(isPinned(all, pin) ? all.filter((other) => !same(other, pin)) : [...all, pin]);
}

export function toggleTheme() {
  const dark = theme.get() ? theme.get() === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme.set(dark ? "light" : "dark");
}
