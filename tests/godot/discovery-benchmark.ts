// What discovery and polling cost a game's thread. An argument gives the number of rounds.
import { type Json, Sandbox } from "../e2e/harness";
import { runScene, type Settings } from "./godot";

const rounds = Number(process.argv[2] ?? 3);
const scenes = {
  "an empty scene": { machines: 0, others: 0 },
  "1,000 polled machines": { machines: 1000, others: 0 },
  "20,000 nodes, no machine": { machines: 0, others: 20_000 },
  "20,000 nodes, 100 machines": { machines: 100, others: 19_500 },
};
const variants: Record<string, Settings> = {
  off: { "statescope/debug/record": false },
  default: {},
};

const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;

async function measure(box: Sandbox, variant: string, machines: number, others: number): Promise<Json> {
  const args = ["--fixed-fps", "60", "--", `${machines}`, `${others}`];
  const game = runScene(box, "res://games/discovery/bench.gd", { settings: variants[variant], args });
  const { stdout, stderr } = await game.result;
  const found = variant === "off" ? machines : (await box.json("machines")).length;
  if (stderr || found !== machines) throw new Error(`${found} of ${machines} machines were found. ${stderr}`);
  return JSON.parse(stdout.match(/^result (.*)/m)?.[1] ?? "");
}

const box = await Sandbox.start();
try {
  const rows: Record<string, object> = {};
  for (const [scene, { machines, others }] of Object.entries(scenes)) {
    for (const variant of Object.keys(variants)) {
      const results: Json[] = [];
      for (let round = 0; round < rounds; round++)
        results.push(await measure(box, variant, machines, others));
      const milliseconds = (field: string) => median(results.map((result) => result[field])) / 1000;
      rows[`${scene}: ${variant}`] = {
        nodes: results[0].nodes,
        "entering, ms": milliseconds("entering"),
        "a frame, ms": milliseconds("frame"),
        "the worst frame, ms": milliseconds("worst"),
      };
    }
  }
  console.table(rows);
} finally {
  await box.close();
}
