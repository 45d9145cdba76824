// A game that speaks the protocol's JSON spelling, so that a test chooses every record and time.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import WebSocket from "ws";
import { type Json, type Sandbox, until } from "./harness";

export class Reporter {
  readonly received: Json[] = [];
  /** The close reason, once the connection has closed. */
  readonly closed: Promise<string>;
  private position = 0;

  private constructor(
    readonly socket: WebSocket,
    readonly id: string,
  ) {
    socket.on("message", (data) => this.received.push(JSON.parse(data.toString())));
    // The close that follows says all that a test needs.
    socket.on("error", () => {});
    this.closed = new Promise((resolve) => socket.on("close", (_, reason) => resolve(reason.toString())));
  }

  /** Connects, and says nothing. */
  static async open(box: Sandbox, id: string = randomUUID()): Promise<Reporter> {
    const reporter = new Reporter(new WebSocket(`${box.url.replace("http", "ws")}/api/v1/game`), id);
    await once(reporter.socket, "open");
    return reporter;
  }

  static async join(
    box: Sandbox,
    hello: {
      game?: string;
      build?: string;
      tags?: object;
      recording?: string;
      token?: string;
      key?: string;
    } = {},
  ): Promise<Reporter> {
    const reporter = await Reporter.open(box, hello.recording);
    const started = Date.now() * 1000;
    const token = box.env.STATESCOPE_TOKEN;
    reporter.send({
      hello: { protocol: 1, recording: reporter.id, game: "story", started, token, ...hello },
    });
    const { welcome } = await reporter.receive((message) => message.welcome);
    reporter.position = Number(welcome.position ?? 0);
    return reporter;
  }

  send(message: object): void {
    this.socket.send(JSON.stringify(message));
  }

  receive(passes: (message: Json) => unknown): Promise<Json> {
    return until(`a message where ${passes}`, async () => {
      const message = this.received.find(passes);
      if (!message && this.socket.readyState === WebSocket.CLOSED) throw new Error(await this.closed);
      return message;
    });
  }

  /** Sends entries of a Report, and waits until they are committed. */
  async report(entries: object[]): Promise<void> {
    const page = 2000;
    for (let start = 0; start < entries.length; start += page) {
      this.send({ report: { position: this.position + start, entries: entries.slice(start, start + page) } });
    }
    this.position += entries.length;
    await this.receive((message) => Number(message.ack?.position) >= this.position);
  }

  async end(): Promise<void> {
    this.send({ goodbye: { position: this.position } });
    await this.receive((message) => message.ack?.ended);
    this.socket.close();
    await this.closed;
  }
}

/** Saves a recording in the sandbox, and gives the file's path. */
export async function download(box: Sandbox, id: string, name = "saved.statescope"): Promise<string> {
  const response = await fetch(`${box.url}/api/v1/file/${id}`);
  if (!response.ok) throw new Error(await response.text());
  const path = join(box.dir, name);
  writeFileSync(path, Buffer.from(await response.arrayBuffer()));
  return path;
}

const enemy = (n: number) => ({ machine: `enemy/${n}`, chart: "Enemy" });
const refusal = { kind: "KIND_REFUSAL", reason: "REASON_NO_TRANSITION" };

/** Two enemies and a door, over 100 s. Each frame is a second. */
export const story = [
  { time: 0, ...enemy(1), to: "Idle" },
  { time: 0, ...enemy(2), to: "Idle" },
  { time: 0, machine: "door", chart: "Door", to: "Shut" },
  { time: 1, kind: "KIND_BOOKMARK", text: "level loaded" },
  { time: 1.5, ...enemy(1), to: "Hunt/Chase", event: "Seen", value: { number: 7.5 } },
  { time: 2.000001, ...enemy(2), to: "Hunt/Chase", event: "Seen" },
  { time: 4, ...enemy(1), kind: "KIND_VALUE", text: "health", value: { integer: 0 } },
  { time: 4, ...enemy(1), to: "Hunt/Attack", event: "Near" },
  { time: 5, machine: "door", event: "Knock", ...refusal },
  { time: 6, machine: "door", event: "Knock", ...refusal },
  { time: 7, machine: "door", event: "Knock", ...refusal },
  { time: 60, ...enemy(2), to: "Idle", event: "Lost" },
  { time: 90, machine: "door", to: "Open", event: "Push", by: "tester" },
  { time: 100, ...enemy(1), kind: "KIND_ENDED" },
].map((entry) => ({ ...entry, frame: Math.floor(entry.time) }));

/** A live game that has told the story. */
export async function tellStory(box: Sandbox): Promise<Reporter> {
  const game = await Reporter.join(box);
  await game.report(story);
  return game;
}

export const hostileNames = [
  "敵の状態 🎮",
  `say "hi", it's \\N; ok\\`,
  "<img src=x onerror=alert(1)>&amp;",
  "=SUM(1)",
  "-2+3",
  "@cmd",
  "end",
  "state",
  "note left of x: }{ --> [*] %% direction LR",
  "two\nlines\tand \u001b[31mred\u009b\u202e",
];

/** For each hostile name, a machine of one chart that goes to a state of that name on such an event. */
export const hostileStory = hostileNames.flatMap((name) => [
  { time: 1, machine: name, chart: hostileNames[1], to: "Start" },
  { time: 1, machine: name, to: name, event: name },
]);
