// A game that stands still in a native debugger. STATESCOPE_HALT_SECONDS says for how long.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Rig } from "./rig";
import { expectTruth } from "./truth";

// By default, past the server's ten-second limits on a Hello, a close and a game's return.
const seconds = Number(process.env.STATESCOPE_HALT_SECONDS ?? 11);

test(
  "a halted game stays live, and goes on with the same connection",
  { timeout: (seconds + 180) * 1000 },
  () =>
    Rig.with({}, async (rig) => {
      await rig.play(100, ["--machines", 20]);
      await rig.progress();
      rig.game.signal("SIGSTOP");
      await sleep(seconds * 1000);
      expect((await rig.list()).recordings).toMatchObject([{ live: true }]);
      rig.game.signal("SIGCONT");
      await rig.progress();
      expect(await rig.game.stop("SIGTERM")).toMatchObject({ code: 0 });
      expect(await expectTruth(rig, 20, "clean")).toMatchObject({ gaps: 0 });
      expect(rig.proxy.answers.filter(({ kind }) => kind === "welcome")).toHaveLength(1);
    }),
);
