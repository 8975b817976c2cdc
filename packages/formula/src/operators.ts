import {
  add,
  div,
  eq,
  ge,
  gt,
  le,
  logicalAnd,
  logicalNot,
  logicalOr,
  lt,
  mul,
  ne,
  neg,
  type OpFunction,
  pow,
  remainder,
  sub,
} from "@opfuse/ops";

export interface Operator {
  readonly op: OpFunction;
  /** Between plain numbers the result is a plain number, so `x * (1 / 3)` keeps the precision of `x`. */
  readonly onNumbers?: (...operands: number[]) => number;
  readonly compares?: boolean;
}

/** As in C. JavaScript gives NaN for 1 ** NaN and (-1) ** Infinity. */
const power = (a: number, b: number): number =>
  a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b;

/** It has the sign of the divisor, where JavaScript's has that of the dividend. */
function flooredRemainder(a: number, b: number): number {
  const truncated = a % b;
  return truncated !== 0 && truncated < 0 !== b < 0 ? truncated + b : truncated;
}

const comparison = (op: OpFunction): Operator => ({ op, compares: true });

export const UNARY: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["-", { op: neg, onNumbers: (x) => -x }],
  ["!", { op: logicalNot }],
]);

export const BINARY: ReadonlyMap<string, Operator> = new Map<string, Operator>([
  ["+", { op: add, onNumbers: (a, b) => a + b }],
  ["-", { op: sub, onNumbers: (a, b) => a - b }],
  ["*", { op: mul, onNumbers: (a, b) => a * b }],
  ["/", { op: div, onNumbers: (a, b) => a / b }],
  ["**", { op: pow, onNumbers: power }],
  ["%", { op: remainder, onNumbers: flooredRemainder }],
  ["==", comparison(eq)],
  ["===", comparison(eq)],
  ["!=", comparison(ne)],
  ["!==", comparison(ne)],
  ["<", comparison(lt)],
  ["<=", comparison(le)],
  [">", comparison(gt)],
  [">=", comparison(ge)],
  ["&&", { op: logicalAnd }],
  ["||", { op: logicalOr }],
]);
