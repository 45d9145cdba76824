export const FRAME_MS = 1000 / 60;

export const round = (number: number) => Math.round(number * 10) / 10;

export function percentile(samples: number[], share: number): number {
  if (samples.length === 0) throw new Error("nothing was measured");
  return round(
    samples.toSorted((one, other) => one - other)[Math.ceil(samples.length * share) - 1] as number,
  );
}
