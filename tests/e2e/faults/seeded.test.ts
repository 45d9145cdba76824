// Runs of a crowd with faults at seeded points. STATESCOPE_FAULT_SEEDS chooses them, such as 1-200 or 17.
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { type Fault, faults, seededDice } from "./faults";
import { Rig } from "./rig";
import { expectTruth } from "./truth";

const names = Object.keys(faults) as (keyof typeof faults)[];
const [first = 1, last = first] = (process.env.STATESCOPE_FAULT_SEEDS ?? `1-${names.length}`)
  .split("-")
  .map(Number);
const totals = { runs: 0, faults: 0, crashes: 0, records: 0, gaps: 0, dropped: 0 };

function plan(seed: number) {
  const roll = seededDice(seed);
  // Each fault leads one run in ten.
  const numbers = [seed, ...Array.from({ length: roll(0, 2) }, () => roll(0, 999))];
  const chosen = numbers.map((number) => names[number % names.length] as keyof typeof faults);
  return { seed, roll, chosen, title: chosen.join(", "), crash: seed % 3 === 0, small: roll(0, 2) !== 0 };
}

test.concurrent.for(Array.from({ length: last - first + 1 }, (_, index) => plan(first + index)))(
  "seed $seed loses nothing uncounted: $title",
  async ({ seed, roll, chosen, crash, small }) => {
    const injected: Fault[] = chosen.map((name) => faults[name]);
    const setting = Object.assign({}, ...injected.map(({ needs }) => needs));
    // That one leaves the server no margin to notice.
    if (chosen.includes("nearly full disk")) setting.serverFlags = [];
    await Rig.with(setting, async (rig) => {
      const machines = roll(2, 300);
      const flags = [
        "--machines",
        machines,
        "--seed",
        seed,
        ...(small ? ["--buffer", roll(1000, 8000)] : []),
      ];
      await rig.play(roll(1000, 5000), crash ? [...flags, "--crash"] : flags);
      // Often the first fault meets the game's first connection.
      if (roll(0, 2) !== 0) await rig.progress();
      for (const fault of injected) {
        await sleep(roll(0, 400));
        await fault.inject(rig, roll);
      }
      await rig.progress();

      // The server has seen none of a crash's last moments.
      if (crash) rig.proxy.stalled.up = true;
      await sleep(roll(0, 400));
      expect(await rig.game.stop("SIGTERM")).toMatchObject({ code: crash ? null : 0 });
      if (crash) expect(await rig.box.json("recover")).toHaveLength(1);

      // What is compared is what the disk holds.
      await rig.kill();
      await rig.serve();
      const found = await expectTruth(rig, machines, crash ? "abrupt" : "clean");
      if (!small) expect(found.dropped).toBe(0);
      const counts = { ...found, runs: 1, faults: injected.length, crashes: Number(crash) };
      for (const name of Object.keys(totals) as (keyof typeof totals)[]) totals[name] += counts[name];
    });
  },
);

afterAll(() => {
  if (process.env.STATESCOPE_FAULT_SEEDS) console.log(totals);
});
