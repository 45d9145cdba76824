// Many games and viewers at once. STATESCOPE_LOAD=500,50,600 gives the numbers of games, viewers and seconds.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { setPriority } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { type Json, Sandbox, until } from "../harness";
import { Viewer } from "./viewer";

const [games = 0, viewers = 0, seconds = 0] = (process.env.STATESCOPE_LOAD ?? "40,4,4")
  .split(",")
  .map(Number);
const gamesInAProcess = 100;
/** By then each game has filled its first blocks, and every cache has its size. */
const settlingSeconds = 240;

/** On a busy machine, hundreds of threads that wake often would leave the server and the frames no time. */
function lowerSenders(pid: number | undefined): void {
  try {
    for (const thread of readdirSync(`/proc/${pid}/task`).map(Number)) {
      if (thread !== pid) setPriority(thread, 19);
    }
  } catch {
    // Its games are ending.
  }
}

function measure(pid: number | undefined) {
  const read = (file: string, name: string) =>
    Number(readFileSync(`/proc/${pid}/${file}`, "utf8").match(`\\n${name}:\\s*(\\d+)`)?.[1]);
  const [user = 0, system = 0] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13).map(Number);
  return {
    residentMiB: Math.round(read("status", "VmRSS") / 1024),
    threads: read("status", "Threads"),
    files: readdirSync(`/proc/${pid}/fd`).length,
    cpuSeconds: (user + system) / 100,
    writtenMiB: Math.round(read("io", "wchar") / 2 ** 20),
  };
}

test(
  "games and viewers lose nothing, and memory stays flat",
  { timeout: (seconds + 600) * 1000 },
  async () => {
    const box = Sandbox.withoutServer();
    // Hundreds of spools belong in memory, as a game's is.
    const env = { STATESCOPE_SPOOL: mkdtempSync("/dev/shm/statescope-test-") };
    onTestFinished(async () => {
      await box.close();
      rmSync(env.STATESCOPE_SPOOL, { recursive: true });
    });
    // Fewer files than its games need, as the usual 1,024 are for hundreds of them. In a session of its
    // own, Linux weighs it against all of the games together, not against each of their threads.
    box.server = box.shell(`ulimit -Sn 64; exec setsid statescope serve --port 0 --data "${box.data}"`);
    [box.url] = await box.server.printed(/http:\/\/[\d.]+:\d+(?=\D)/);
    const list = async (): Promise<Json[]> => (await box.api("recordings")).body.recordings;

    const swarms = Array.from({ length: Math.ceil(games / gamesInAProcess) }, (_, index) =>
      box.shell(`exec swarm ${Math.min(gamesInAProcess, games - index * gamesInAProcess)} ${seconds}`, env),
    );
    await until(
      "every game",
      async () => {
        const count = (await list()).length;
        for (const { pid } of swarms) lowerSenders(pid);
        return count === games;
      },
      300_000,
    );
    const watching = (await list()).slice(0, viewers).map(({ id }) => new Viewer(box, id));

    const samples = [];
    for (const start = Date.now(); swarms.every(({ done }) => !done); await sleep(seconds * 50)) {
      samples.push({ second: Math.round((Date.now() - start) / 1000), ...measure(box.server.pid) });
    }
    const results = await Promise.all(swarms.map(({ result }) => result));
    await until("every viewer's answers", () =>
      watching.every(({ replies, problems }) => replies >= 5 || problems[0]),
    );
    await Promise.all(watching.map((viewer) => viewer.close()));
    const recordings = await list();
    if (process.env.STATESCOPE_LOAD) {
      console.table(samples);
      console.log({
        transitions: recordings.reduce((sum, { transitions }) => sum + Number(transitions), 0),
        replies: watching.reduce((sum, { replies }) => sum + replies, 0),
        afterwards: measure(box.server.pid),
      });
    }

    expect(watching.flatMap(({ problems }) => problems)).toEqual([]);
    for (const result of results) expect(result).toMatchObject({ code: 0, stderr: "" });
    const played = results.flatMap(({ stdout }) => stdout.trimEnd().split("\n"));
    expect(recordings.map(({ id, transitions }) => `${id} ${transitions}`).sort()).toEqual(played.sort());
    for (const recording of recordings) expect(recording).toMatchObject({ dropped: "0", ended: "clean" });
    const settled = samples
      .filter(({ second }) => second >= settlingSeconds)
      .map(({ residentMiB }) => residentMiB);
    if (settled[0]) expect(Math.max(...settled)).toBeLessThan(settled[0] * 1.1);
  },
);
