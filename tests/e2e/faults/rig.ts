// A crowd, a proxy and a server, each of which a test can harm.
import { expect } from "vitest";
import { type Json, type Process, program, Sandbox, until } from "../harness";
import { FaultyProxy } from "./proxy";
import { SmallDisk } from "./small-disk";
import { WallClock } from "./wall-clock";

export interface Setting {
  smallDisk?: boolean;
  fakeClock?: boolean;
  serverFlags?: string[];
}

export class Rig {
  readonly box = Sandbox.withoutServer();
  readonly proxy = new FaultyProxy();
  disk!: SmallDisk;
  clock!: WallClock;
  game!: Process;

  private constructor(private readonly setting: Setting) {}

  /** Runs a test with a server that has started, and ends all of it afterwards. */
  static async with(setting: Setting, run: (rig: Rig) => Promise<void>): Promise<void> {
    const rig = new Rig(setting);
    try {
      if (setting.smallDisk) rig.disk = await SmallDisk.mount(rig.box);
      if (setting.fakeClock) rig.clock = new WallClock(rig.box);
      await rig.serve();
      await run(rig);
    } catch (error) {
      if (error instanceof Error)
        error.message += `\nserver: ${rig.box.server?.stderr}\ngame: ${rig.game?.stderr}`;
      throw error;
    } finally {
      rig.proxy.close();
      await rig.box.close();
    }
  }

  /** Starts a server on the data folder, and does not wait for it. */
  launch(): Process {
    const [command = "", ...args] = [
      ...(this.setting.smallDisk ? this.disk.enter : []),
      ...[program("statescope"), "serve", "--port", "0", "--data", this.box.data],
      ...(this.setting.serverFlags ?? []),
    ];
    return this.start(command, args);
  }

  async serve(server = this.launch()): Promise<void> {
    this.box.server = server;
    [this.box.url] = await server.printed(/http:\/\/[\d.]+:\d+(?=\D)/);
    this.proxy.target = Number(this.box.port);
  }

  async kill(): Promise<void> {
    // Its port may soon be another program's.
    this.proxy.target = undefined;
    const { code } = await this.box.server.stop("SIGKILL");
    expect(code, "the server had ended by itself").toBeNull();
  }

  /** Starts a crowd that plays for ten minutes, unless it is stopped. It writes truth.csv. */
  async play(rate: number, flags: (string | number)[]): Promise<void> {
    const args = [
      "--rate",
      rate,
      "--transitions",
      Math.min(rate * 600, 3_000_000),
      "--truth",
      "truth.csv",
      ...flags,
    ];
    this.game = this.start("crowd", args.map(String), { STATESCOPE_URL: await this.proxy.listen() });
  }

  async list(): Promise<{ recordings: Json[]; notRecording: string }> {
    return (await this.box.api("recordings")).body;
  }

  /** Waits until the server has acknowledged records that it had not before. */
  async progress(): Promise<void> {
    const seen = this.proxy.answers.length;
    await until("an acknowledgement", () => {
      if (this.game.done || this.box.server.done) throw new Error("the game or the server has ended");
      return this.proxy.answers.slice(seen).some(({ kind }) => kind === "ack");
    });
  }

  private start(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Process {
    if (!this.setting.fakeClock) return this.box.start(command, args, env);
    const started = this.box.start(command, args, { ...env, ...this.clock.env });
    WallClock.tidyAfter(started);
    return started;
  }
}
