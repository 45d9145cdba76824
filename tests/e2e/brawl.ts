import type { Sandbox } from "./harness";
import { Reporter } from "./reporter";

/** A live game of six fighters who go round three states for a minute. One may stay Down from 8 s on. */
export async function brawl(box: Sandbox, build: string, stuck?: string): Promise<Reporter> {
  const game = await Reporter.join(box, { game: "brawl", build, tags: { level: `pit ${build}` } });
  const names = ["a", "b", "c", "d", "e", stuck ?? "<f> & co"];
  const entries = Array.from({ length: 60 }, (_, time) =>
    names
      .filter((machine) => machine !== stuck || time <= 8)
      .map((machine) => ({ machine, chart: "Fighter", time, to: ["Idle", "Fight", "Down"][time % 3] })),
  );
  await game.report(entries.flat());
  return game;
}
