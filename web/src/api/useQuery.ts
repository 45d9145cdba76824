import { useEffect, useState } from "react";
import { Store, useStore } from "../view/store";
import { connection, type Method, type Question, type Result } from "./connection";
import { Follower } from "./follower";

/** Rests between the answers of a followed query, in milliseconds. */
export const Pace = { frame: 0, clock: 25, quick: 80, slow: 300 } as const;

export type Feed<M extends Method> = Store<Result<M>>;
export const newFeed = <M extends Method>(): Feed<M> => new Store<Result<M>>({});

const keyOf = (question: unknown) =>
  JSON.stringify(question, (_, value) => (typeof value === "bigint" ? `${value}` : value));

/**
 * Keeps `feed` holding the answer to `question`, and follows it if `pace` is given. The last answer
 * stays until the next one arrives, and no question empties the feed.
 */
export function useFeed<M extends Method>(feed: Feed<M>, method: M, question?: Question<M>, pace?: number) {
  const [follower] = useState(() => new Follower(method, feed.set));
  const open = useStore(connection) === "open";
  const key = keyOf(question);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `key` is `question`, compared by value.
  useEffect(() => {
    if (open && question) return follower.ask(question, pace);
    follower.stop();
    if (!question) feed.set({});
  }, [follower, feed, open, key, pace]);

  useEffect(
    () => () => {
      follower.stop();
      feed.set({});
    },
    [follower, feed],
  );
}

/** A feed that one component keeps to itself. */
export function useQuery<M extends Method>(method: M, question?: Question<M>, pace?: number): Result<M> {
  const [feed] = useState(newFeed<M>);
  useFeed(feed, method, question, pace);
  return useStore(feed);
}
