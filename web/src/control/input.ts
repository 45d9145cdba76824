// What people type, as the API takes it. Each reader throws an Error that says what to type instead.
import type { Question } from "../api/connection";
import { Breakpoint_Condition_Op as Op, type ValueDef, ValueType } from "../api/schema";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function readNumber(text: string): number {
  const plain = text.trim().replace("−", "-");
  if (NUMBER.test(plain) && Number.isFinite(Number(plain))) return Number(plain);
  throw new Error(`"${text.trim()}" is not a number. Write one such as 1.5, with a point and no commas.`);
}

/** A timer's length: 2, 1.5s, 250ms or 1:30. */
function readSeconds(text: string): number {
  const [, minutes = "0", amount = "", unit = "s"] =
    text.trim().match(/^(?:(\d+):)?(.*?)\s*(ms|s|min)?$/i) ?? [];
  const number = readNumber(amount);
  return (
    Number(minutes) * 60 +
    (unit.toLowerCase() === "ms" ? number / 1000 : unit.toLowerCase() === "min" ? number * 60 : number)
  );
}

/** The JSON text of a tunable's new value. */
export function readTunable({ type, edge }: Pick<ValueDef, "type" | "edge">, text: string): string {
  if (edge !== 0) return `${readSeconds(text)}`;
  switch (type) {
    case ValueType.NUMBER:
      return `${readNumber(text)}`;
    case ValueType.INTEGER:
      // Digits go as they are, since a double cannot hold every integer.
      return /^\s*-?\d+\s*$/.test(text) ? `${BigInt(text)}` : `${readNumber(text)}`;
    case ValueType.VECTOR:
      return JSON.stringify(
        text
          .split(/[\s,;()[\]]+/)
          .filter(Boolean)
          .map(readNumber),
      );
    case ValueType.BOOLEAN:
      return text;
    default:
      return JSON.stringify(text);
  }
}

export function readPayload(text: string): string {
  try {
    if (text.trim()) JSON.parse(text);
    return text.trim();
  } catch {
    throw new Error('The payload is not JSON. Write 5, "text" or {"damage": 5}, with straight quotes.');
  }
}

export const OPERATORS = new Map([
  ["==", Op.EQUAL],
  ["=", Op.EQUAL],
  ["!=", Op.NOT_EQUAL],
  ["<", Op.LESS],
  ["<=", Op.LESS_OR_EQUAL],
  [">", Op.GREATER],
  [">=", Op.GREATER_OR_EQUAL],
]);

export type NewBreakpoint = NonNullable<Question<"addBreakpoint">["breakpoint"]>;

/** A condition such as `health < 10`, on one of `values`. */
export function readCondition(
  text: string,
  values: Pick<ValueDef, "name" | "type">[],
): NewBreakpoint["condition"] {
  if (!text.trim()) return undefined;
  const [, typed = "", operator = "", operand = ""] =
    text.trim().match(/^(.+?)\s*(==|!=|<=|>=|<|>|=)\s*(.+)$/) ?? [];
  const op = OPERATORS.get(operator);
  if (op === undefined)
    throw new Error("Write the condition as a value, an operator and a constant, such as health < 10.");
  const known = values.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  if (!known)
    throw new Error(
      `This chart has no value "${typed}". It has: ${values.map(({ name }) => name).join(", ") || "none"}.`,
    );
  const { name, type } = known;
  if (type === ValueType.NUMBER || type === ValueType.INTEGER) {
    return { name, op, value: { value: { case: "number", value: readNumber(operand) } } };
  }
  if (type !== ValueType.BOOLEAN) {
    return { name, op, value: { value: { case: "text", value: operand.replace(/^["“'](.*)["”']$/, "$1") } } };
  }
  if (!/^(true|false)$/i.test(operand)) throw new Error(`Compare ${name} with true or false.`);
  return { name, op, value: { value: { case: "boolean", value: /true/i.test(operand) } } };
}
