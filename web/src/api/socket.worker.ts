// Owns the viewer socket, so that decoding large replies never holds up drawing.
/// <reference types="vite/client" />
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { apiUrl } from "./http";
import { type Lanes, packLanes } from "./lanes";
import { ReplySchema, RequestSchema, type Reply as WireReply } from "./schema";

export type ToSocket = MessageInitShape<typeof RequestSchema>;
export type Reply = Omit<WireReply, "result"> & {
  result: Exclude<WireReply["result"], { case: "lanes" }> | { case: "lanes"; value: Lanes };
};
/** A reply, or whether the socket is now open. */
export type FromSocket = Reply | boolean;

/** Once built, this script lies one folder below the page. */
const PAGE = new URL(import.meta.env.DEV ? "/" : "..", location.href);
const HEARTBEAT_MS = 2000;
const SILENT_BEATS_UNTIL_LOST = 4;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;

let socket: WebSocket | undefined;
let silentBeats = 0;
let retryMs = FIRST_RETRY_MS;

const tell = (message: FromSocket) => postMessage(message);

function send(request: ToSocket) {
  if (socket?.readyState === WebSocket.OPEN)
    socket.send(toBinary(RequestSchema, create(RequestSchema, request)));
}

function open() {
  socket = new WebSocket(new URL(apiUrl("viewer"), PAGE).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  silentBeats = 0;
  socket.onopen = () => {
    // A stopped server's system still accepts connections, but never gets this far.
    retryMs = FIRST_RETRY_MS;
    tell(true);
  };
  socket.onmessage = (event) => {
    silentBeats = 0;
    const { result, ...rest } = fromBinary(ReplySchema, new Uint8Array(event.data));
    tell({
      ...rest,
      result: result.case === "lanes" ? { ...result, value: packLanes(result.value) } : result,
    });
  };
  socket.onclose = retry;
}

function retry() {
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = undefined;
  tell(false);
  setTimeout(open, retryMs);
  retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
}

// A cut cable closes nothing, and scripts cannot send pings: a quiet socket is asked a question.
setInterval(() => {
  silentBeats += 1;
  if (silentBeats > SILENT_BEATS_UNTIL_LOST) retry();
  else if (silentBeats === 2) send({ method: { case: "recordings", value: {} } });
}, HEARTBEAT_MS);

addEventListener("message", (event: MessageEvent<ToSocket>) => send(event.data));
open();
