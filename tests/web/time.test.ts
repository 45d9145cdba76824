import { describe, expect, test } from "vitest";
import { Kind } from "../../web/src/api/schema";
import { runningTime } from "../../web/src/graph/timer";
import { queryRange, ticks, windowOf, zoomed } from "../../web/src/timeline/window";

describe("the timeline's window", () => {
  test("follows a live game, shows all of a past one, and finds a linked moment", () => {
    expect(windowOf({}, 5, true)).toEqual({ start: 0, end: 20 });
    expect(windowOf({ span: 100 }, 1000, true)).toEqual({ start: 903, end: 1003 });
    expect(windowOf({}, 970, false)).toEqual({ start: 0, end: 1000 });
    expect(windowOf({ time: 50 }, 1000, true)).toEqual({ start: 40, end: 60 });
  });

  test("zooms about the pointer, from hours to less than a frame", () => {
    expect(zoomed({ start: 10, end: 20 }, 2, 12, 100)).toEqual({ start: 11, end: 16 });
    const closest = zoomed({ start: 0, end: 36_000 }, 1e12, 18_000, 36_000);
    expect(closest.end - closest.start).toBeGreaterThan(0);
    expect(closest.end - closest.start).toBeLessThan(1 / 60);
  });

  test("is covered by its query, which a small move leaves alone", () => {
    for (const span of [0.002, 0.3, 20, 777, 36_000]) {
      const window = { start: span * 3.1, end: span * 4.1 };
      const { range, pixels } = queryRange(window, 200);
      expect(range.start).toBeLessThanOrEqual(window.start);
      expect(range.end).toBeGreaterThanOrEqual(window.end);
      expect(pixels).toBeLessThanOrEqual(400);
    }
    expect(queryRange({ start: 10.1, end: 30.1 }, 200)).toEqual(queryRange({ start: 10.2, end: 30.2 }, 200));
  });

  test("has round ticks", () => {
    expect(ticks({ start: 0, end: 7200 }, 5)).toEqual({ times: [0, 1800, 3600, 5400, 7200], decimals: 0 });
    expect(ticks({ start: 0.9, end: 2.1 }, 4)).toEqual({ times: [1, 1.5, 2], decimals: 1 });
  });
});

describe("a timer's progress", () => {
  const pause = (time: number, machineId = 1n) => ({ time, machineId, kind: Kind.PAUSED });
  const resume = (time: number, machineId = 1n) => ({ time, machineId, kind: Kind.RESUMED });

  test.each([
    ["runs with the game", [], false, 10],
    ["stops in a pause", [pause(13)], true, 3],
    ["goes on after one", [pause(13), resume(18)], false, 5],
    ["starts late in a state that was entered while paused", [resume(16)], false, 4],
    ["never starts while that pause lasts", [], true, 0],
    [
      "waits for both the machine and the game",
      [pause(11), pause(12, 0n), resume(13), resume(19, 0n)],
      false,
      2,
    ],
  ])("%s", (_, pauses, paused, ran) => {
    expect(runningTime(10, 20, pauses, paused)).toBe(ran);
  });
});
