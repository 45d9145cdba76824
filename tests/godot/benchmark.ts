// What the addon adds to a godot-statecharts transition, beside that library's own debugger.
// GODOT_STATECHARTS is a checkout of the library. An argument gives the number of rounds.
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { join } from "node:path";
import { Sandbox } from "../e2e/harness";
import { Lab } from "../e2e/lab";
import { copyProject, sceneOf, type Settings, started, startGodot } from "./godot";

const library = process.env.GODOT_STATECHARTS;
if (!library) throw new Error("set GODOT_STATECHARTS to a checkout of github.com/derkork/godot-statecharts");
const rounds = Number(process.argv[2] ?? 9);
const frames = 100;
const transitionsAFrame = 100;

const off = { "statescope/debug/record": false };
const recording = (values: boolean, lines: boolean) => ({
  "statescope/record/values": values,
  "statescope/record/source_lines": lines,
});
const peer = "its own debugger";
const variants: Record<string, Settings> = {
  unobserved: off,
  [peer]: off,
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

/** Every variant runs as the editor runs a game: with Godot's debugger connected. */
async function start(box: Sandbox, name: string, settings: Settings) {
  const folder = copyProject(box, { ...settings, "network/limits/debugger/max_queued_messages": 100_000 });
  installLibrary(folder);
  const [editor, server] = [await counter(), await counter(Number(box.port))];
  const args = ["--ignore-error-breaks", "--remote-debug", `tcp://127.0.0.1:${editor.port}`, sceneOf(folder, "res://games/charts.gd")];
  const env = { STATESCOPE_URL: `http://127.0.0.1:${server.port}` };
  const game = new Lab(startGodot(box, folder, name === peer ? [...args, "--", "--track"] : args, env));
  await game.order("run 40");
  await game.order("frames 30");
  await game.order("hold");
  return { name, game, link: name === peer ? editor : server, times: [] as number[], bytes: [] as number[] };
}

/** Copies the library, and lists its classes as the editor would. */
function installLibrary(folder: string): void {
  const path = "addons/godot_state_charts";
  cpSync(join(library ?? "", path), join(folder, path), { recursive: true });
  const classes = readdirSync(join(folder, path))
    .filter((file) => file.endsWith(".gd"))
    .map((file) => {
      const source = readFileSync(join(folder, path, file), "utf8");
      const [name, base] = [/^class_name (\w+)/m, /extends (\w+)/].map((pattern) => source.match(pattern)?.[1]);
      const rest = { language: "GDScript", icon: "", is_abstract: false, is_tool: false };
      return { class: name, base: base ?? "RefCounted", path: `res://${path}/${file}`, ...rest };
    });
  mkdirSync(join(folder, ".godot"));
  const list = JSON.stringify(classes.filter((entry) => entry.class));
  writeFileSync(join(folder, ".godot/global_script_class_cache.cfg"), `list=${list}\n`);
}

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;

const box = await Sandbox.start();
try {
  const runs = [];
  for (const [name, settings] of Object.entries(variants)) runs.push(await start(box, name, settings));
  for (let round = 0; round < rounds; round++) {
    for (const run of runs) {
      const before = run.link.bytes;
      run.times.push(Number(await run.game.order(`run ${frames}`)) / 1000 / frames / transitionsAFrame);
      await run.game.order("frames 10");
      await run.game.order("hold");
      run.bytes.push((run.link.bytes - before) / frames / transitionsAFrame);
    }
  }
  for (const run of runs) await run.game.quit();
  const recorded = (await box.json("ls")).map((row) => row.transitions);
  if (recorded.length !== 4 || recorded.some((count) => count !== (40 + rounds * frames) * transitionsAFrame)) {
    throw new Error(`the recordings are not whole: ${recorded} transitions`);
  }

  const [unobserved = [], ...times] = runs.map((run) => run.times);
  const added = times.map((each) => median(each.map((time, round) => time - (unobserved[round] ?? 0))));
  const bytes = runs.slice(1).map((run) => median(run.bytes));
  console.log(`An unobserved transition takes ${median(unobserved).toFixed(1)} µs. Added to it:`);
  const rows = runs.slice(1).map((run, index) => [
    run.name,
    {
      µs: added[index]?.toFixed(2),
      "of the peer's time": ((added[index] ?? 0) / (added[0] ?? 0)).toFixed(2),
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
