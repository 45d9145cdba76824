// Stands between a game and its server, to record or lose what the game sends.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { WebSocket, WebSocketServer } from "ws";
import type { Sandbox } from "../e2e/harness";

export class Relay {
  /** The messages that reached the server, by connection. */
  readonly passed: Buffer[][] = [];
  private muted = false;
  private readonly listener = new WebSocketServer({ host: "127.0.0.1", port: 0 });

  static async start(box: Sandbox): Promise<Relay> {
    const relay = new Relay();
    relay.listener.on("connection", (game) => relay.join(game, `ws://127.0.0.1:${box.port}/api/v1/game`));
    await once(relay.listener, "listening");
    return relay;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  /** Loses the game's messages from now until `cut`. */
  mute(): void {
    this.muted = true;
  }

  cut(): void {
    for (const game of this.listener.clients) game.removeAllListeners("message").terminate();
    this.muted = false;
  }

  async close(): Promise<void> {
    this.cut();
    await new Promise((resolve) => this.listener.close(resolve));
  }

  private join(game: WebSocket, url: string): void {
    const server = new WebSocket(url);
    const passed: Buffer[] = [];
    this.passed.push(passed);
    game.pause();
    server.on("open", () => game.resume());
    server.on("message", (data, binary) => game.send(data, { binary }));
    game.on("message", (data: Buffer, binary) => {
      if (this.muted) return;
      passed.push(data);
      server.send(data, { binary });
    });
    server.on("close", () => game.resume()).on("close", () => game.close());
    game.on("close", () => server.terminate());
    for (const socket of [game, server]) socket.on("error", () => game.terminate());
  }
}
