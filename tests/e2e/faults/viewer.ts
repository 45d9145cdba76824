// Follows one recording as an open dashboard does, in protobuf, and reads no more of a reply than it must.
import { once } from "node:events";
import WebSocket from "ws";
import type { Sandbox } from "../harness";

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

function field(tag: number, content: number | string | number[]): number[] {
  if (typeof content === "number") return [...varint(tag * 8), ...varint(content)];
  const bytes = typeof content === "string" ? [...Buffer.from(content)] : content;
  return [...varint(tag * 8 + 2), ...varint(bytes.length), ...bytes];
}

/** A Reply starts with its id, its version and the key of its result. */
function readHead(reply: Buffer): { id: number; version: number; failed: boolean } {
  let at = 0;
  const next = (): number => {
    const byte = reply.readUInt8(at++);
    return byte < 128 ? byte : byte - 128 + 128 * next();
  };
  const [, id = 0, , version = 0, key] = Array.from({ length: 5 }, next);
  return { id, version, failed: key === 9 * 8 + 2 };
}

export class Viewer {
  replies = 0;
  readonly problems: string[] = [];
  private readonly socket: WebSocket;
  /** Each with the milliseconds between an answer and the next question. */
  private readonly feeds: [request: number[], pause: number][];

  constructor(box: Sandbox, recording: string) {
    const named = field(1, recording);
    this.feeds = [
      [field(10, []), 300], // recordings
      [field(11, named), 100], // recording
      [field(14, [...named, ...field(9, 40)]), 300], // a page of machines
      [field(15, [...named, ...field(5, 1), ...field(6, 40)]), 300], // the latest records
      [field(30, field(1, "swarm")), 0], // breakpoints
    ];
    this.socket = new WebSocket(`${box.url.replace("http", "ws")}/api/v1/viewer`);
    this.socket.on("error", (error) => this.problems.push(error.message));
    this.socket.on("close", (code) => code !== 1000 && this.problems.push(`closed with ${code}`));
    this.socket.on("open", () => {
      for (const index of this.feeds.keys()) this.ask(index + 1, 0);
    });
    this.socket.on("message", (reply: Buffer) => {
      const { id, version, failed } = readHead(reply);
      this.replies++;
      if (failed) this.problems.push(reply.toString());
      else setTimeout(() => this.ask(id, version), this.feeds[id - 1]?.[1]);
    });
  }

  async close(): Promise<void> {
    if (this.socket.readyState === WebSocket.CLOSED) return;
    this.socket.close(1000);
    await once(this.socket, "close");
  }

  private ask(id: number, since: number): void {
    const request = [...field(1, id), ...field(2, since), ...(this.feeds[id - 1]?.[0] ?? [])];
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(Buffer.from(request));
  }
}
