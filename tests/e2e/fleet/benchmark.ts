// What a batch costs a server on its own and a fleet, and how the work divides. All is CPU time of processes.
//   npm run bench:fleet -- [GAMES [SECONDS [SERVERS [STREAMS]]]]
// SERVERS lists the fleets to try, such as 0,1,2,4, where 0 is one server with no NATS.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Json, type Process, Sandbox, until } from "../harness";
import { Fleet, metrics } from "./fleet";

const given = process.argv.slice(2).filter((word) => word !== "--");
const [games, seconds, streams] = [Number(given[0] ?? 60), Number(given[1] ?? 10), given[3] ?? "16"];
const fleets = (given[2] ?? "0,1,2,4").split(",").map(Number);
const gamesInAProcess = 100;

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
const rounded = (number: number) => Number(number.toPrecision(3));

function cpuSeconds({ pid }: Process): number {
  return sum(readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number)) / 100;
}

/** Gives a function that says what has been used and counted since. */
async function meter(servers: Sandbox[], nodes: Process[]) {
  const read = async () => {
    const counted = await Promise.all(servers.map(metrics));
    const total = (name: string) => sum(counted.map((all) => all[name] ?? 0));
    return [
      [
        performance.now() / 1000,
        total("batches_total"),
        total("pages_written_total"),
        total("game_bytes_total"),
      ],
      servers.map(({ server }) => cpuSeconds(server)),
      nodes.map(cpuSeconds),
    ];
  };
  const before = await read();
  return async () => {
    const [[time = 0, batches = 0, pages = 0, bytes = 0] = [], server = [], nats = []] = (await read()).map(
      (row, i) => row.map((value, j) => value - (before[i]?.[j] ?? 0)),
    );
    return { time, batches, pages, bytes, server, nats: sum(nats) };
  };
}

async function measure(servers: Sandbox[], fleet?: Fleet) {
  const nodes = fleet?.nats.nodes.map(({ process }) => process) ?? [];
  const sinceIdle = await meter(servers, nodes);
  await sleep(3000);
  const idle = await sinceIdle();

  const env = { STATESCOPE_SPOOL: mkdtempSync("/dev/shm/statescope-test-") };
  const sinceStart = await meter(servers, nodes);
  const share = Math.ceil(games / servers.length);
  const swarms = servers.flatMap((box) =>
    Array.from({ length: Math.ceil(share / gamesInAProcess) }, (_, index) =>
      box.start(
        "swarm",
        [`${Math.min(gamesInAProcess, share - index * gamesInAProcess)}`, `${seconds + 600}`],
        env,
      ),
    ),
  );
  for (const box of servers)
    await until("every game", async () => (await metrics(box)).games === share, 300_000);
  await sleep(3000);
  const sinceSteady = await meter(servers, nodes);
  await sleep(seconds * 1000);
  const steady = await sinceSteady();

  // Closing may take long, on a slow disk.
  console.error(`${servers.length} servers, ${nodes.length} nodes:`, JSON.stringify({ idle, steady }));

  // With no goodbye, each recording is closed, stored and purged after its grace period.
  await Promise.all(swarms.map((swarm) => swarm.stop("SIGKILL")));
  rmSync(env.STATESCOPE_SPOOL, { recursive: true });
  const sinceEnd = await meter(servers, nodes);
  const list = async (): Promise<Json[]> => (await servers[0]?.api("recordings"))?.body.recordings;
  await sleep(10_000);
  while (!(await list()).every(({ ended }) => ended)) await sleep(500);
  for (const box of servers) while ((await metrics(box)).building_recordings) await sleep(500);
  const [closing, whole, recordings] = [await sinceEnd(), await sinceStart(), await list()];

  const beyondIdle = ({ nats, time }: typeof idle) => nats - (idle.nats * time) / idle.time;
  return {
    "batches a second": rounded(steady.batches / steady.time),
    "bytes a batch": rounded(steady.bytes / steady.batches),
    "servers: µs a batch": rounded((sum(steady.server) / steady.batches) * 1e6),
    "busiest server: µs a batch of all": rounded((Math.max(...steady.server) / steady.batches) * 1e6),
    "pages a second": rounded(steady.pages / steady.time),
    "all nodes: µs a batch": rounded((beyondIdle(steady) / steady.batches) * 1e6),
    "all nodes: µs a page": rounded((beyondIdle(steady) / steady.pages) * 1e6) || 0,
    "all nodes, idle: % of a CPU": rounded((idle.nats / idle.time) * 100),
    "servers: ms to close one": rounded((sum(closing.server) / recordings.length) * 1e3),
    "all nodes: ms to close one": rounded((beyondIdle(closing) / recordings.length) * 1e3),
    "MB of batches": rounded(whole.bytes / 1e6),
    "dropped records": sum(recordings.map(({ dropped }) => Number(dropped))),
  };
}

async function alone() {
  const box = await Sandbox.start();
  return measure([box]).finally(() => box.close());
}

const inFleet = (count: number) =>
  Fleet.with(3, async (fleet) => {
    while (fleet.servers.length < count) await fleet.add("--nats-streams", streams);
    return measure(fleet.servers, fleet);
  });

const table: Record<string, Record<string, number>> = {};
for (const count of fleets) {
  for (const [figure, value] of Object.entries(await (count === 0 ? alone() : inFleet(count)))) {
    table[figure] = { ...table[figure], [count === 0 ? "no NATS" : `${count} on NATS`]: value };
  }
}
console.table(table);
