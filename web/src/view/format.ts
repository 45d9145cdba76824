import type { RecordingInfo, Value } from "../api/schema";

const pad = (number: number, width: number) => `${number}`.padStart(width, "0");

/** A game time such as 7.250, 1:07.250 or 2:01:07.250. */
export function formatTime(seconds: number, decimals = 3): string {
  const scale = 10 ** decimals;
  const ticks = Math.round(seconds * scale);
  const whole = Math.floor(ticks / scale);
  const fraction = decimals > 0 ? `.${pad(ticks % scale, decimals)}` : "";
  const minutes = Math.floor(whole / 60);
  if (minutes === 0) return `${whole}${fraction}`;
  const head = minutes < 60 ? `${minutes}` : `${Math.floor(minutes / 60)}:${pad(minutes % 60, 2)}`;
  return `${head}:${pad(whole % 60, 2)}${fraction}`;
}

/** A length of time, as exact as a glance needs. */
export function formatDuration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.max(0, Math.round(seconds * 1000))} ms`;
  if (seconds < 59.995) return `${Number(seconds.toFixed(2))} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

/** A length of time that is still running, in a width that does not flicker. */
export const formatElapsed = (seconds: number) =>
  seconds < 60 ? `${Math.max(0, seconds).toFixed(1)} s` : formatDuration(seconds);

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const bytes = new Intl.NumberFormat("en", {
  notation: "compact",
  style: "unit",
  unit: "byte",
  unitDisplay: "narrow",
});

export const formatCount = (count: number | bigint) => whole.format(count);
export const formatCompact = (count: number | bigint) => compact.format(count);
export const formatBytes = (count: bigint) => bytes.format(count).replace("BB", "GB");
export const plural = (count: number | bigint, noun: string) =>
  `${formatCount(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** How a run ended. An engine's editor stops its game by killing it, which is no fault. */
export function formatEnding({ ended, tags }: Pick<RecordingInfo, "ended" | "tags">): string | undefined {
  if (ended === undefined) return undefined;
  if (ended === "clean") return "Ended";
  return "editor" in tags ? "Stopped" : "Ended abruptly";
}

export const formatNumber = (number: number) =>
  `${Number.isInteger(number) ? number : Number(number.toPrecision(5))}`;

export function formatValue(value: Value | undefined): string {
  const inner = value?.value;
  if (!inner?.case) return "none";
  switch (inner.case) {
    case "number":
      return formatNumber(inner.value);
    case "vector":
      return `(${inner.value.parts.map(formatNumber).join(", ")})`;
    default:
      return `${inner.value}${value?.truncated ? "… (cut)" : ""}`;
  }
}
