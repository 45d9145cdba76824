import { Store } from "../view/store";
import { REFETCH_MS } from "./http";
import type { Request } from "./schema";
import type { FromSocket, Reply, ToSocket } from "./socket.worker";

export type Method = NonNullable<Request["method"]["case"]>;
type Questions = { [M in Method]: Extract<ToSocket["method"], { case: M }>["value"] };
type Answers = { [M in Method]: Extract<Reply["result"], { case: M }>["value"] };
export type Question<M extends Method> = Questions[M];
export type Answer<M extends Method> = Answers[M];

/** What a call came to. Neither field is set before the first reply. */
export interface Result<M extends Method> {
  data?: Answer<M>;
  error?: string;
  /** The question that a followed query answered, which may be older than its current one. */
  asked?: Question<M>;
}

export const connection = new Store<"connecting" | "open" | "lost">("connecting");

/** Recorded as the sender of commands and notes, unless there is a token. */
export const SENDER = "dashboard";

/** Each is given its reply, or nothing if the connection is lost first. */
const calls = new Map<number, (reply?: Reply) => void>();
let worker: Worker | undefined;
let refetch: ReturnType<typeof setTimeout> | undefined;
let lastId = 0;

export function connect() {
  disconnect();
  startWorker();
}

function startWorker() {
  worker = new Worker(new URL("./socket.worker.ts", import.meta.url), { type: "module" });
  // Its script cannot be fetched while the server restarts.
  worker.onerror = () => {
    stopWorker("lost");
    refetch = setTimeout(startWorker, REFETCH_MS);
  };
  worker.onmessage = ({ data }: MessageEvent<FromSocket>) => {
    if (typeof data !== "boolean") return finish(data.id, data);
    connection.set(data ? "open" : "lost");
    if (!data) for (const id of [...calls.keys()]) finish(id);
  };
}

export function disconnect() {
  clearTimeout(refetch);
  stopWorker("connecting");
}

function stopWorker(state: "connecting" | "lost") {
  if (worker) worker.onmessage = worker.onerror = null;
  worker?.terminate();
  connection.set(state);
  for (const id of [...calls.keys()]) finish(id);
}

function finish(id: number, reply?: Reply) {
  const done = calls.get(id);
  calls.delete(id);
  done?.(reply);
}

/** Starts a call, and returns the function that cancels it. */
export function start<M extends Method>(
  method: M,
  question: Question<M>,
  since: bigint | undefined,
  done: (reply?: Reply) => void,
): () => void {
  lastId = (lastId % 0xffff_ffff) + 1;
  const id = lastId;
  calls.set(id, done);
  if (connection.get() === "open")
    worker?.postMessage({ id, since, method: { case: method, value: question } });
  else queueMicrotask(() => finish(id));
  return () => {
    if (calls.delete(id)) worker?.postMessage({ id, cancel: true });
  };
}

export function resultOf<M extends Method>({ result }: Reply): Result<M> {
  return result.case === "error" ? { error: result.value.message } : { data: result.value as Answer<M> };
}

export function call<M extends Method>(method: M, question: Question<M>): Promise<Result<M>> {
  const lost = { error: "The connection was lost before the server answered, so the outcome is unknown." };
  return new Promise((resolve) => {
    start(method, question, undefined, (reply) => resolve(reply ? resultOf(reply) : lost));
  });
}
