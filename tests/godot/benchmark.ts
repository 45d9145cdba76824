// What the addon adds to a godot-statecharts transition, beside that library's own debugger.
// GODOT_STATECHARTS is a checkout of the library. The arguments are the number of rounds, and then
// "nested", "guarded" or both, for charts of another shape.
import { once } from "node:events";
import { cpSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { copyProject, type Settings, sceneOf, started, startGodot, writeSettings } from "./godot";

const library = process.env.GODOT_STATECHARTS;
if (!library) throw new Error("set GODOT_STATECHARTS to a checkout of github.com/derkork/godot-statecharts");
const rounds = Number(process.argv[2] ?? 21);
const shape = process.argv.slice(3).map((word) => `--${word}`);
const frames = 10;
const transitions = frames * 500;

const off = { "statescope/debug/record": false };
const recording = (values: boolean, lines: boolean) => ({
  "statescope/record/values": values,
  "statescope/record/source_lines": lines,
});
const peerFlags: Record<string, string[]> = {
  "its own debugger": ["--track"],
  "the same, with events": ["--track", "--all"],
};
const variants: Record<string, Settings> = {
  unobserved: off,
  ...Object.fromEntries(Object.keys(peerFlags).map((name) => [name, off])),
  Statescope: recording(false, false),
  "with source lines": recording(false, true),
  "with values": recording(true, false),
  "with both (default)": recording(true, true),
};

/** Counts the bytes that it is sent, and passes them on to a port, if given one. */
async function counter(port?: number) {
  const counted = { bytes: 0, port: 0 };
  const listener = createServer((socket) => {
    socket.on("error", () => socket.destroy());
    socket.on("data", (data) => {
      counted.bytes += data.length;
    });
    if (port) socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  counted.port = (listener.address() as AddressInfo).port;
  return counted;
}

/** A project with the library. Only an import lists the library's classes. */
async function makeProject(box: Sandbox, checkout: string): Promise<string> {
  const folder = copyProject(box);
  const path = "addons/godot_state_charts";
  cpSync(join(checkout, path), join(folder, path), { recursive: true });
  await startGodot(box, folder, ["--import"]).result;
  return folder;
}

/** Every variant runs as the editor runs a game: with Godot's debugger connected. */
async function start(box: Sandbox, folder: string, name: string, settings: Settings) {
  writeSettings(folder, { ...settings, "network/limits/debugger/max_queued_messages": 100_000 });
  const [editor, server] = [await counter(), await counter(Number(box.port))];
  const args = ["--fixed-fps", "60", "--remote-debug", `tcp://127.0.0.1:${editor.port}`];
  args.push(sceneOf(folder, "res://games/charts.gd"), "--", ...shape, ...(peerFlags[name] ?? []));
  const game = new Lab(startGodot(box, folder, args, { STATESCOPE_URL: `http://127.0.0.1:${server.port}` }));
  const link = name in peerFlags ? editor : server;
  await game.order(`run ${frames}`);
  return { name, game, link, warmBytes: await settled(link), times: [] as number[] };
}

async function settled(link: { bytes: number }): Promise<number> {
  for (let before = -1; before !== link.bytes; await sleep(500)) before = link.bytes;
  return link.bytes;
}

const quantile = (numbers: number[], share: number) =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length * share)] ?? Number.NaN;
const median = (numbers: number[]) => quantile(numbers, 0.5);

const box = await Sandbox.start();
try {
  const folder = await makeProject(box, library);
  const runs = [];
  for (const [name, settings] of Object.entries(variants))
    runs.push(await start(box, folder, name, settings));
  for (let round = 0; round < rounds; round++) {
    for (const run of runs)
      run.times.push(Number(await run.game.order(`run ${frames}`)) / 1000 / transitions);
  }
  const bytes: number[] = [];
  for (const run of runs.slice(1))
    bytes.push(((await settled(run.link)) - run.warmBytes) / rounds / transitions);
  const recorded = (await box.json("ls")).map((row) => row.transitions);
  if (recorded.length !== 4 || recorded.some((count) => count !== (rounds + 1) * transitions)) {
    throw new Error(`the recordings are not whole: ${recorded} transitions`);
  }

  const [unobserved = [], ...times] = runs.map((run) => run.times);
  const differences = times.map((each) => each.map((time, round) => time - (unobserved[round] ?? 0)));
  const added = differences.map(median);
  console.log(`An unobserved transition takes ${median(unobserved).toFixed(1)} µs. Added to it:`);
  const rows = runs.slice(1).map((run, index) => [
    run.name,
    {
      µs: added[index]?.toFixed(2),
      quartiles: [0.25, 0.75]
        .map((share) => quantile(differences[index] ?? [], share).toFixed(1))
        .join(" to "),
      "of its debugger's time": ((added[index] ?? 0) / (added[0] ?? 0)).toFixed(2),
      bytes: bytes[index]?.toFixed(1),
      "of its bytes": ((bytes[index] ?? 0) / (bytes[0] ?? 0)).toFixed(3),
    },
  ]);
  console.table(Object.fromEntries(rows));
} catch (error) {
  for (const game of started) console.error(game.stderr);
  throw error;
} finally {
  await box.close();
}
