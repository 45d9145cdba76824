// Draws each row of `scripts/bench --json` that has a target, as SVG: stdin to stdout.
import { readFileSync } from "node:fs";

interface Row {
  name: string;
  peer: string;
  ratio: number | null;
  target: number | null;
}

const [LABELS, BARS, LINE, TOP] = [520, 360, 22, 34];
/** The bars end at this multiple of the target. */
const WIDEST = 3;

const rows = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line) as Row)
  .flatMap(({ name, peer, ratio, target }) => (ratio && target ? [{ name, peer, ratio, target }] : []));

const bars = rows.map(({ name, peer, ratio, target }, index) => {
  const y = TOP + index * LINE;
  const length = (Math.min(ratio / target, WIDEST) / WIDEST) * BARS;
  const met = ratio >= target;
  return [
    `<text x="${LABELS - 8}" y="${y + 12}" text-anchor="end">${name}, against ${peer}</text>`,
    `<rect x="${LABELS}" y="${y}" width="${length.toFixed(1)}" height="16" fill="${met ? "#0072b2" : "#d55e00"}"/>`,
    `<text x="${(LABELS + Math.max(length, BARS / WIDEST) + 6).toFixed(1)}" y="${y + 12}">${ratio}x of ${target}x${met ? "" : ", missed"}</text>`,
  ].join("");
});

const [width, height, goal] = [LABELS + BARS + 110, TOP + rows.length * LINE + 8, LABELS + BARS / WIDEST];
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${width}" height="${height}" fill="white"/>`,
    ...bars,
    `<path d="M${goal} ${TOP - 10}V${height - 6}" stroke="black"/>`,
    `<text x="${goal}" y="${TOP - 16}" text-anchor="middle">target</text>`,
    "</svg>",
  ].join("\n"),
);
