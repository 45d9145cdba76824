// Servers on NATS, each in a sandbox of its own. Vitest, Playwright and the benchmark all use it.
import { FaultyProxy } from "../faults/proxy";
import { bearer, type Json, Sandbox, until } from "../harness";
import { Nats, type Wire } from "./nats";

export async function metrics(box: Sandbox): Promise<Record<string, number>> {
  const response = await fetch(`${box.url}/metrics`, { headers: bearer(box.env.STATESCOPE_TOKEN) });
  const rows = [...(await response.text()).matchAll(/^statescope_(\w+) (\d+)$/gm)];
  return Object.fromEntries(rows.map(([, name, value]) => [name, Number(value)]));
}

export async function health(box: Sandbox): Promise<{ code: number; problem?: string }> {
  const response = await fetch(`${box.url}/healthz`);
  return { code: response.status, problem: ((await response.json()) as Json).problem };
}

/** Waits until a recording passes, and gives its RecordingInfo. */
export function listed(box: Sandbox, id: string, passes: (info: Json) => unknown): Promise<Json> {
  return until(`recording ${id} where ${passes}`, async () => {
    const { recordings = [] } = (await box.api("recordings")).body;
    return recordings.find((info: Json) => info.id === id && passes(info));
  });
}

/** Sends games to one server at a time, as a load balancer would. */
export class Balancer extends FaultyProxy {
  url = "";

  /** Connections that are open stay where they are. */
  choose(server: Sandbox | undefined): void {
    this.target = server && Number(server.port);
  }
}

export class Fleet {
  readonly servers: Sandbox[] = [];
  readonly balancer = new Balancer();
  private readonly wires = new Map<Sandbox, Wire[]>();

  private constructor(readonly nats: Nats) {}

  /** Runs a test with NATS and no server yet, and ends all of it afterwards. */
  static async with<T>(nats: Nats | number, run: (fleet: Fleet) => Promise<T>): Promise<T> {
    const fleet = new Fleet(typeof nats === "number" ? new Nats(nats) : nats);
    try {
      await fleet.nats.start();
      fleet.balancer.url = await fleet.balancer.listen();
      return await run(fleet);
    } catch (error) {
      const logs = fleet.servers.map(
        (box, index) => `\nserver ${index}:\n${box.server?.stderr.slice(-3000)}`,
      );
      if (error instanceof Error) error.message += logs.join("");
      throw error;
    } finally {
      fleet.balancer.close();
      await Promise.all(fleet.servers.map((box) => box.close()));
      await fleet.nats.close();
    }
  }

  /** A sandbox whose server, with its own wires to the nodes, is yet to start. */
  async prepare(...options: string[]): Promise<Sandbox> {
    const box = Sandbox.withoutServer();
    this.servers.push(box);
    const wires = await Promise.all(this.nats.indexes.map((node) => this.nats.wire(node, "client")));
    this.wires.set(box, wires);
    box.serveOptions = ["--nats", wires.map(({ address }) => `nats://${address}`).join(","), ...options];
    // So that a test knows where to look, and which node to harm.
    if (!options.includes("--nats-streams")) box.serveOptions.push("--nats-streams", "1");
    return box;
  }

  async add(...options: string[]): Promise<Sandbox> {
    const box = await this.prepare(...options);
    await box.serve();
    await until("it to be healthy", async () => (await health(box)).code === 200);
    return box;
  }

  /** Two servers that start together, once each knows of the other. */
  async pair(...options: string[]): Promise<[Sandbox, Sandbox]> {
    const pair = await Promise.all([this.add(...options), this.add(...options)]);
    for (const box of pair) {
      // A server that wants a token gives no figure.
      await until("both leases", async () => ((await metrics(box)).fleet_servers ?? 2) >= 2);
    }
    this.balancer.choose(pair[0]);
    return pair;
  }

  /** Parts a server from every node. Games and clients still reach it. */
  partition(server: Sandbox, down = true): void {
    for (const wire of this.wires.get(server) ?? []) wire.setDown(down);
  }

  bytesToNats(server: Sandbox): number {
    return (this.wires.get(server) ?? []).reduce((sum, wire) => sum + wire.sent, 0);
  }

  /** Waits until no running server builds anything, so that all recordings are stored. */
  async stored(): Promise<void> {
    for (const box of this.servers) {
      await until(
        "all to be stored",
        async () => box.server.done || (await metrics(box)).building_recordings === 0,
      );
    }
  }
}
