import { useSyncExternalStore } from "react";

/** A value outside React, so that a change at frame rate renders only those who read it. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private value: T) {}

  readonly get = () => this.value;

  readonly set = (value: T) => {
    this.value = value;
    for (const listener of this.listeners) listener();
  };

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };
}

/** Reads a store, or a part of it. `select` must not build a new object. */
export function useStore<T, S = T>(store: Store<T>, select?: (value: T) => S): S {
  return useSyncExternalStore(store.subscribe, () =>
    select ? select(store.get()) : (store.get() as unknown as S),
  );
}

/** One function that ends several subscriptions. */
export function joined(...stops: (() => void)[]) {
  return () => {
    for (const stop of stops) stop();
  };
}
