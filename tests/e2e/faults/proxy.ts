// A TCP proxy between a game and the server that cuts, stalls and splits the stream, and reads the server's answers.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface Answer {
  kind: "welcome" | "ack";
  position: number;
}

/** A Welcome or an Ack in protobuf. Each is short, and starts with its position unless that is 0. */
function readAnswer(message: Buffer): Answer | undefined {
  const kind = ({ 10: "welcome", 18: "ack" } as const)[message[0] as 10 | 18];
  let position = 0;
  for (let at = 3; message[2] === 8 && at < message.length; at++) {
    position += (message.readUInt8(at) & 127) * 128 ** (at - 3);
    if (message.readUInt8(at) < 128) break;
  }
  return kind && { kind, position };
}

/** Takes all that the server sends on one connection: its HTTP answer, then frames of at most 125 bytes. */
function answerReader(found: (answer: Answer) => void): (bytes: Buffer) => void {
  let rest = Buffer.alloc(0);
  let upgraded = false;
  return (bytes) => {
    rest = Buffer.concat([rest, bytes]);
    if (!upgraded) {
      if (!rest.includes("\r\n\r\n")) return;
      upgraded = true;
      rest = rest.subarray(rest.indexOf("\r\n\r\n") + 4);
    }
    while (rest.length >= 2 && rest.length >= 2 + rest.readUInt8(1)) {
      const end = 2 + rest.readUInt8(1);
      const answer = rest[0] === 0x82 && readAnswer(rest.subarray(2, end));
      if (answer) found(answer);
      rest = rest.subarray(end);
    }
  };
}

export class FaultyProxy {
  /** The server's port. With none, a game's connection is cut at once. */
  target: number | undefined;
  /** Nothing moves in these directions. */
  stalled = { up: false, down: false };
  /** Gives the size of each next piece. */
  pieceSize = () => Number.POSITIVE_INFINITY;
  /** The connection is cut after so many more bytes from the game, most likely within a message. */
  cutAfter = Number.POSITIVE_INFINITY;
  /** In the order in which the server sent them, whether or not the game got them. */
  readonly answers: Answer[] = [];
  /** How many bytes have gone up. */
  sent = 0;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (game) => this.join(game));

  async listen(): Promise<string> {
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Cuts the game off and tells the server nothing, as a network that has gone away does. */
  strand(): void {
    for (const socket of this.sockets) {
      if (socket.remotePort === this.target) continue;
      socket.removeAllListeners("close").destroy();
      this.sockets.delete(socket);
    }
  }

  close(): void {
    this.listener.close();
    this.cut();
  }

  private join(game: Socket): void {
    if (this.target === undefined) {
      game.destroy();
      return;
    }
    const server = connect({ port: this.target, host: "127.0.0.1", noDelay: true });
    server.on(
      "data",
      answerReader((answer) => this.answers.push(answer)),
    );
    this.forward(game, server, "up");
    this.forward(server, game, "down");
  }

  private forward(from: Socket, to: Socket, way: "up" | "down"): void {
    let sending = Promise.resolve();
    this.sockets.add(from);
    // Its close follows.
    from.on("error", () => {});
    from.on("data", (bytes) => {
      from.pause();
      sending = this.send(bytes, to, way).then(() => void from.resume());
    });
    from.on("close", async () => {
      this.sockets.delete(from);
      await sending;
      to.destroy();
    });
  }

  private async send(bytes: Buffer, to: Socket, way: "up" | "down"): Promise<void> {
    while (this.stalled[way] && !to.destroyed) await sleep(20);
    for (let rest = bytes; rest.length > 0 && !to.destroyed; ) {
      const piece = rest.subarray(0, Math.min(this.pieceSize(), way === "up" ? this.cutAfter : rest.length));
      rest = rest.subarray(piece.length);
      await new Promise((written) => to.write(piece, written));
      if (way === "down") continue;
      this.sent += piece.length;
      this.cutAfter -= piece.length;
      if (this.cutAfter > 0) continue;
      this.cutAfter = Number.POSITIVE_INFINITY;
      this.cut();
    }
  }
}
