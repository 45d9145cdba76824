// Each fault is injected for real, and healed before it returns.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { until } from "../harness";
import type { Rig, Setting } from "./rig";

/** Gives a whole number from `low` to `high`. */
export type Dice = (low: number, high: number) => number;

/** Math.random takes no seed. */
export function seededDice(seed: number): Dice {
  let state = BigInt(seed);
  return (low, high) => {
    state = BigInt.asUintN(64, (state + 1n) * 0xd1342543de82ef95n);
    return low + (Number(state >> 33n) % (high - low + 1));
  };
}

export interface Fault {
  needs?: Setting;
  inject(rig: Rig, roll: Dice): Promise<void>;
}

async function restart(rig: Rig, roll: Dice): Promise<void> {
  await rig.kill();
  await sleep(roll(0, 600));
  if (roll(0, 1)) {
    // This one dies while it recovers from the other's death.
    const doomed = rig.launch();
    await sleep(roll(0, 60));
    await doomed.stop("SIGKILL");
  }
  await rig.serve();
}

function stopsRecording(rig: Rig): Promise<string> {
  return until("the server to say that it is not recording", async () => (await rig.list()).notRecording);
}

export const faults = {
  "killed server": { inject: restart },
  "nearly full disk": {
    needs: { smallDisk: true },
    async inject(rig, roll) {
      rig.disk.fill(roll(1, 3) * 1_000_000);
      await stopsRecording(rig);
      await sleep(roll(0, 1000));
      rig.disk.empty();
    },
  },
  "full disk": {
    // With next to nothing kept free, it is the server's own writes that find the disk full.
    needs: { smallDisk: true, serverFlags: ["--keep-free", "0.001kB"] },
    async inject(rig, roll) {
      rig.disk.fill(roll(0, 100_000));
      await sleep(roll(300, 1000));
      if (roll(0, 1)) await restart(rig, roll);
      rig.disk.empty();
    },
  },
  "failing disk": {
    async inject(rig, roll) {
      // The kernel then fails each write past this offset, and tears one that crosses it.
      const limit = (bytes: string) =>
        execFileSync("prlimit", [`--pid=${rig.box.server.pid}`, `--fsize=${bytes}:`]);
      limit(String(roll(1, 200_000)));
      await stopsRecording(rig);
      await sleep(roll(0, 600));
      limit("unlimited");
    },
  },
  "cut stream": {
    async inject(rig, roll) {
      if (roll(0, 2) === 0) return rig.proxy.strand();
      rig.proxy.cutAfter = roll(1, 3000);
      await until("the cut", () => rig.proxy.cutAfter === Number.POSITIVE_INFINITY);
    },
  },
  "stalled stream": {
    async inject(rig, roll) {
      const ways = roll(1, 3);
      rig.proxy.stalled = { up: ways !== 1, down: ways !== 2 };
      await sleep(roll(100, 1500));
      if (roll(0, 1)) rig.proxy.cut();
      rig.proxy.stalled = { up: false, down: false };
    },
  },
  "split stream": {
    async inject(rig, roll) {
      const sizes = seededDice(roll(0, 1e9));
      rig.proxy.pieceSize = () => sizes(1, 2 ** sizes(1, 9));
      // So that the handshake and the Hello are split too.
      if (roll(0, 1)) rig.proxy.cut();
      await rig.progress();
      rig.proxy.pieceSize = () => Number.POSITIVE_INFINITY;
    },
  },
  "halted game": {
    async inject(rig, roll) {
      rig.game.signal("SIGSTOP");
      await (roll(0, 2) === 0 ? restart(rig, roll) : sleep(roll(100, 1200)));
      rig.game.signal("SIGCONT");
    },
  },
  "clock jump": {
    needs: { fakeClock: true },
    async inject(rig, roll) {
      const days = roll(1, 4000) * (roll(0, 1) ? 1 : -1);
      rig.clock.set(days);
      if (roll(0, 1)) rig.proxy.cut();
      await until("a record with the new time of day", async () => {
        const { body } = await rig.box.api("records", { backward: true, limit: 1 });
        return Math.round((body.records?.[0]?.wall - Date.now() / 1000) / 86_400) === days;
      });
    },
  },
  "second server": {
    async inject(rig, roll) {
      const rivals = [rig.box.server];
      if (roll(0, 1)) {
        await rig.kill();
        rivals[0] = rig.launch();
      }
      rivals.push(rig.launch());
      const loser = await Promise.race(rivals.map((rival) => rival.result));
      expect(loser).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("another server") });
      await rig.serve(rivals.find((rival) => !rival.done) ?? rivals[0]);
    },
  },
} satisfies Record<string, Fault>;
