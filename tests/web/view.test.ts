import { expect, test } from "vitest";
import { rowAt, rowOf } from "../../web/src/machines/rows";
import { formatDuration, formatTime } from "../../web/src/view/format";
import { formatView, parseView, type View } from "../../web/src/view/view";

test("a link carries the whole view, whatever the names hold", () => {
  const view: View = {
    recording: "abc-123",
    machine: "#7",
    chart: "敵 & <b>=1+1 %20",
    time: 0,
    position: 123_456_789_012,
    span: 0.25,
    end: 7200.000001,
    search: "state:Chase",
  };
  expect(parseView(new URL(formatView(view), "http://localhost/").hash)).toEqual(view);
});

test("a mangled link keeps what makes sense", () => {
  expect(parseView("#recording=a&time=soon&position=3&span=0&end=-1&page=x&%")).toEqual({ recording: "a" });
  expect(parseView("#time=1&position=2.5&span=Infinity")).toEqual({ time: 1 });
});

test("times round up into the next minute and hour", () => {
  expect([7.25, 59.9996, 67.25, 3599.9999].map((time) => formatTime(time))).toEqual([
    "7.250",
    "1:00.000",
    "1:07.250",
    "1:00:00.000",
  ]);
  expect([0.25, 0.9999, 2, 119.7, 7260].map(formatDuration)).toEqual([
    "250 ms",
    "1 s",
    "2 s",
    "2 min 0 s",
    "2 h 1 min",
  ]);
});

test("the rows of the machine list are headings and machines in turn", () => {
  const groups = [2, 1, 3].map((machines, chartId) => ({ chart: `chart${chartId}`, chartId, machines }));
  const rows = Array.from({ length: 9 }, (_, index) => rowAt(groups, index));
  expect(rows.map(({ heading, offset }) => heading?.chart ?? offset)).toEqual([
    "chart0",
    0,
    1,
    "chart1",
    2,
    "chart2",
    3,
    4,
    5,
  ]);
  expect([0, 1, 2, 3, 4, 5].map((offset) => rowOf(groups, offset))).toEqual([1, 2, 4, 6, 7, 8]);
});
