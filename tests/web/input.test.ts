import { describe, expect, test } from "vitest";
import { Breakpoint_Condition_Op as Op, ValueType } from "../../web/src/api/schema";
import { readCondition, readPayload, readTunable } from "../../web/src/control/input";
import { parseSearch } from "../../web/src/view/search";

describe("a tunable", () => {
  test.each([
    ["2", "2"],
    [" 1.5 s ", "1.5"],
    ["250ms", "0.25"],
    ["1:30", "90"],
    ["2 MIN", "120"],
  ])("timer reads %j as %s seconds", (typed, json) => {
    expect(readTunable({ type: ValueType.NUMBER, edge: 1 }, typed)).toBe(json);
  });

  test.each([
    [ValueType.NUMBER, "−.5", "-0.5"],
    [ValueType.INTEGER, "9007199254740993", "9007199254740993"],
    [ValueType.VECTOR, "(1, 2.5,-3)", "[1,2.5,-3]"],
    [ValueType.TEXT, 'say "5"', '"say \\"5\\""'],
  ])("of type %i reads %j", (type, typed, json) => {
    expect(readTunable({ type, edge: 0 }, typed)).toBe(json);
  });

  test.each(["", "1,5", "0x10", "fast", "1e999"])("refuses %j instead of guessing", (typed) => {
    expect(() => readTunable({ type: ValueType.NUMBER, edge: 0 }, typed)).toThrow("is not a number");
  });
});

test("a payload is JSON or nothing", () => {
  expect(readPayload(" \n")).toBe("");
  expect(readPayload(' {"damage": 5}\n')).toBe('{"damage": 5}');
  expect(() => readPayload("{damage: 5}")).toThrow("not JSON");
});

describe("a condition", () => {
  const values = [
    { name: "health", type: ValueType.INTEGER },
    { name: "mood", type: ValueType.ENUM },
    { name: "armed", type: ValueType.BOOLEAN },
  ];

  test.each([
    ["Health<=10", "health", Op.LESS_OR_EQUAL, { case: "number", value: 10 }],
    ['mood != "calm"', "mood", Op.NOT_EQUAL, { case: "text", value: "calm" }],
    ["armed = False", "armed", Op.EQUAL, { case: "boolean", value: false }],
  ])("reads %j", (typed, name, op, value) => {
    expect(readCondition(typed, values)).toEqual({ name, op, value: { value } });
  });

  test("names what is wrong", () => {
    expect(() => readCondition("helth < 1", values)).toThrow("It has: health, mood, armed");
    expect(() => readCondition("health", values)).toThrow("such as health < 10");
    expect(() => readCondition("armed = 1", values)).toThrow("true or false");
  });
});

test.each([
  ["guard", {}, "*guard*"],
  ["enemy/1?", {}, "enemy/1?"],
  ["#12", {}, "#12"],
  ["State: Chase  old guard ", { state: "Chase" }, "*old guard*"],
  ["state:“Good night”", { state: "Good night" }, ""],
  ["npc:7", {}, "*npc:7*"],
])("a search for %j", (typed, terms, machine) => {
  expect(parseSearch(typed, ["state"])).toEqual({ terms, machine });
});
