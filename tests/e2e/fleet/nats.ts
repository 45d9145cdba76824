// Real NATS nodes on loopback. Each route between two goes through a proxy that a test can stall.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { FaultyProxy } from "../faults/proxy";
import { type Json, type Process, repository, Sandbox, until } from "../harness";

/** Runs a program that is installed, or that the scripts have unpacked. */
export function unpacked(box: Sandbox, line: string): Process {
  const folders = ["sbin", "bin"].map((folder) => join(repository, "build/unpacked/usr", folder));
  return box.shell(`PATH=$PATH:/usr/sbin:'${folders.join(":")}' exec ${line}`);
}

/** A way to one of a node's ports, which stays the same when the node restarts. */
export class Wire extends FaultyProxy {
  address = "";

  constructor(
    readonly to: number,
    readonly port: "client" | "route",
    readonly from?: number,
  ) {
    super();
  }

  /** While it is down nothing moves, and neither end is told. */
  setDown(down: boolean): void {
    this.stalled = { up: down, down };
  }
}

export class Nats {
  readonly box = Sandbox.withoutServer();
  readonly nodes: { process: Process; client: number; route: number }[] = [];
  private readonly wires: Wire[] = [];

  /** `settings` are more lines for each node's configuration. */
  constructor(
    readonly count: number,
    private readonly settings = "",
  ) {}

  get indexes(): number[] {
    return Array.from({ length: this.count }, (_, index) => index);
  }

  async wire(to: number, port: Wire["port"], from?: number): Promise<Wire> {
    const wire = new Wire(to, port, from);
    this.wires.push(wire);
    wire.address = new URL(await wire.listen()).host;
    wire.target = this.nodes[to]?.[port];
    return wire;
  }

  async start(): Promise<void> {
    await Promise.all(this.indexes.map((index) => this.startNode(index)));
  }

  /** Also after `kill`, with the data that it had. */
  async startNode(index: number): Promise<void> {
    const others = this.indexes.filter((other) => other !== index);
    const routes = await Promise.all(others.map((other) => this.wire(other, "route", index)));
    // Nodes tell each other their addresses, which would make routes that no test can stall.
    const nowhere = await this.wire(-1, "route");
    const cluster = `cluster { name: test, listen: "127.0.0.1:-1", advertise: "${nowhere.address}",
      routes: ${JSON.stringify(routes.map(({ address }) => `nats://${address}`))} }`;
    writeFileSync(
      join(this.box.dir, `${index}.conf`),
      `server_name: n${index}\nlisten: "127.0.0.1:-1"\njetstream { store_dir: "store-${index}" }
       ${others.length > 0 ? cluster : ""}\n${this.settings}`,
    );
    const process = unpacked(this.box, `nats-server -c ${index}.conf`);
    const portFor = (kind: string) =>
      until(`the ${kind} port of NATS`, () => {
        if (process.done) throw new Error(`nats-server has ended: ${process.stderr}`);
        return Number(process.stderr.match(`${kind} connections on 127.0.0.1:(\\d+)\n`)?.[1]);
      });
    const node = {
      process,
      client: await portFor("client"),
      route: others.length && (await portFor("route")),
    };
    this.nodes[index] = node;
    for (const wire of this.wires) if (wire.to === index) wire.target = node[wire.port];
  }

  async kill(index: number): Promise<void> {
    // Its ports may soon be another program's.
    for (const wire of this.wires) if (wire.to === index) wire.target = undefined;
    await this.nodes[index]?.process.stop("SIGKILL");
  }

  /** Parts a node from the other nodes. Servers still reach it. */
  isolate(index: number, down = true): void {
    for (const wire of this.wires) {
      if (wire.port === "route" && (wire.to === index || wire.from === index)) wire.setDown(down);
    }
  }

  /** One request to any running node, with an answer in JSON. Nothing if none comes. */
  async request(subject: string, body = "", header = ""): Promise<Json> {
    const running = this.nodes.filter(({ process }) => !process.done);
    const node = running[Math.floor(Math.random() * running.length)];
    if (!node) return undefined;
    const socket = connect(node.client, "127.0.0.1").setEncoding("utf8");
    const headers = `NATS/1.0\r\n${header && `${header}\r\n`}\r\n`;
    const sizes = `${headers.length} ${headers.length + body.length}`;
    const inbox = `test.${Math.random().toString(36).slice(2)}`;
    socket.write(`CONNECT {"headers":true,"verbose":false}\r\nSUB ${inbox} 1\r\n`);
    socket.write(`HPUB ${subject} ${inbox} ${sizes}\r\n${headers}${body}\r\n`);
    socket.setTimeout(2000, () => socket.destroy());
    let [text, answer] = ["", ""];
    socket.on("data", (more) => {
      text += more;
      answer = text.match(/MSG .*\r\n(\{.*\})\r\n/)?.[1] ?? "";
      if (answer) socket.destroy();
    });
    await once(socket, "close").catch(() => {});
    return answer ? JSON.parse(answer) : undefined;
  }

  /** What the stream's leader says of it, with the count of each subject. */
  stream(name: `BATCHES_${number}` | "FILES"): Promise<Json> {
    return until(`the stream ${name}`, async () => {
      const info = await this.request(`$JS.API.STREAM.INFO.STATESCOPE_${name}`, '{"subjects_filter":">"}');
      return info?.state && (this.count === 1 || info.cluster?.leader) && info;
    });
  }

  async leaderOfBatches(): Promise<number> {
    return Number((await this.stream("BATCHES_0")).cluster.leader.slice(1));
  }

  async close(): Promise<void> {
    for (const wire of this.wires) wire.close();
    await this.box.close();
  }
}
