// What the addon adds to a godot-statecharts transition, beside that library's own debugger.
// GODOT_STATECHARTS is a checkout of the library. The arguments are the number of passes, and then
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
const passes = Number(process.argv[2] ?? 5);
const shape = process.argv.slice(3).map((word) => `--${word}`);
const rounds = 15;
const frames = 8;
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

/** Each pass has processes of its own, since one may be luckier in its memory than another. */
async function pass(checkout: string) {
  const box = await Sandbox.start();
  try {
    const folder = await makeProject(box, checkout);
    const runs = [];
    for (const [name, settings] of Object.entries(variants))
      runs.push(await start(box, folder, name, settings));
    for (let round = 0; round < rounds; round++) {
      for (const run of runs)
        run.times.push(Number(await run.game.order(`run ${frames}`)) / 1000 / transitions);
    }
    const results = await Promise.all(
      runs.map(async ({ name, times, link, warmBytes }) => ({
        name,
        times,
        bytes: ((await settled(link)) - warmBytes) / rounds / transitions,
      })),
    );
    const recorded = (await box.json("ls")).map((row) => row.transitions);
    if (recorded.length !== 4 || recorded.some((count) => count !== (rounds + 1) * transitions)) {
      throw new Error(`the recordings are not whole: ${recorded} transitions`);
    }
    return results;
  } catch (error) {
    for (const game of started) console.error(game.stderr);
    throw error;
  } finally {
    await box.close();
  }
}

const results: Awaited<ReturnType<typeof pass>> = [];
for (let done = 0; done < passes; done++) results.push(...(await pass(library)));

// A busy host only ever adds time, so the quickest tenth of the rounds varies far less than their median.
function figures(variant: string) {
  const runs = results.filter(({ name }) => name === variant);
  const times = runs.flatMap((run) => run.times);
  return { quick: quantile(times, 0.1), median: quantile(times, 0.5), bytes: runs[0]?.bytes ?? Number.NaN };
}

const [base, peer] = [figures("unobserved"), figures("its own debugger")];
console.log(`An unobserved transition takes ${base.quick.toFixed(1)} µs. Added to it:`);
const rows = Object.keys(variants)
  .slice(1)
  .map((name) => {
    const { quick, median, bytes } = figures(name);
    const row = {
      µs: (quick - base.quick).toFixed(2),
      "of its debugger's time": ((quick - base.quick) / (peer.quick - base.quick)).toFixed(2),
      "the same, by medians": ((median - base.median) / (peer.median - base.median)).toFixed(2),
      bytes: bytes.toFixed(1),
      "of its bytes": (bytes / peer.bytes).toFixed(3),
    };
    return [name, row];
  });
console.table(Object.fromEntries(rows));
