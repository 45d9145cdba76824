// The stretch of game time that the timeline shows.
import type { View } from "../view/view";

export interface Window {
  start: number;
  end: number;
}

const LIVE_SPAN = 20;
const NARROWEST = 0.002;
/** The share of the width that is left free after the latest moment. */
const LEAD = 0.03;

export const wholeSpan = (latest: number) => Math.max(latest, 1) / (1 - LEAD);

export function windowOf(view: Pick<View, "span" | "end" | "time">, latest: number, live: boolean): Window {
  const span = Math.max(view.span ?? (live ? LIVE_SPAN : wholeSpan(latest)), NARROWEST);
  const following = Math.max(latest + span * LEAD, span);
  const end =
    view.end ??
    (view.time === undefined
      ? following
      : endShowing({ start: following - span, end: following }, view.time));
  return { start: end - span, end };
}

/** The right edge at which a time is in sight, moving only if it is not. */
export function endShowing({ start, end }: Window, time: number): number {
  return time >= start && time <= end ? end : Math.max(time + (end - start) / 2, end - start);
}

/** Magnifies by `factor`, keeping the time `about` in its place. */
export function zoomed({ start, end }: Window, factor: number, about: number, latest: number): Window {
  const widest = Math.max(latest * 1.5, LIVE_SPAN * 3);
  const span = Math.min(Math.max((end - start) / factor, NARROWEST), widest);
  const first = Math.max(0, about - ((about - start) / (end - start)) * span);
  return { start: first, end: first + span };
}

/**
 * The range to ask the server for, a little wider than the window. It stays the same while the
 * window moves a little, so the answer can be followed and its pixels do not shimmer.
 */
export function queryRange({ start, end }: Window, pixelsAcross: number) {
  const unit = 2 ** Math.round(Math.log2((end - start) / 4));
  const first = Math.max(0, Math.floor(start / unit - 0.25));
  const last = Math.ceil(end / unit + 0.25);
  const pixels = Math.min(Math.max(1, (last - first) * Math.round(pixelsAcross / 4)), 8192);
  return { range: { start: first * unit, end: last * unit }, pixels };
}

const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];

/** Round times for the ruler, at most `most` of them, and how many decimals they need. */
export function ticks({ start, end }: Window, most: number) {
  const least = (end - start) / Math.max(most, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const decimal = [1, 2, 5].map((times) => times * power).find((step) => step >= least) ?? 10 * power;
  const step =
    least < 1 ? decimal : (CLOCK_STEPS.find((step) => step >= least) ?? Math.ceil(least / 21_600) * 21_600);
  const first = Math.max(0, Math.ceil(start / step));
  const times = Array.from(
    { length: Math.floor(end / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
  return { times, decimals: Math.max(0, -Math.floor(Math.log10(step) + 1e-9)) };
}
