// Each elementwise op on one element. Floats compute in doubles and round once to their dtype.
import type { DType, Numeric, Primitive } from "@opfuse/core";
import {
  type Application,
  caster,
  isBig,
  isFloat,
  isHalf,
  rounderTo,
  roundToHalf,
  wrapperTo,
} from "@opfuse/core/internal";

type ElementFunction = (a: Numeric, b: Numeric, c: Numeric) => Numeric;

/** JavaScript's operators work alike on two numbers and on two bigints, which TypeScript cannot say. */
type Operator = (a: number, b: number, c: number) => number;

const isNegativeZero = (value: number): boolean => Object.is(value, -0);

const OPERATORS: Record<Exclude<Primitive, "cast">, Operator> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  neg: (a) => -a,
  abs: (a) => (a < 0 || isNegativeZero(a) ? -a : a),
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  maximum: (a, b) => (Number.isNaN(a) || a > b || (a === b && isNegativeZero(b)) ? a : b),
  minimum: (a, b) => (Number.isNaN(a) || a < b || (a === b && isNegativeZero(a)) ? a : b),
  eq: (a, b) => Number(a === b),
  lt: (a, b) => Number(a < b),
  le: (a, b) => Number(a <= b),
  logicalAnd: (a, b) => a & b,
  logicalOr: (a, b) => a | b,
  logicalNot: (a) => a ^ 1,
  where: (condition, a, b) => (condition ? a : b),
  copy: (a) => a,
  full: (a) => a,
};

function narrowing(dtype: DType): (value: Numeric) => Numeric {
  if (dtype === "bool") return (value) => (value ? 1 : 0);
  return isFloat(dtype) ? rounderTo(dtype) : wrapperTo(dtype);
}

/** Undefined for an op that is to be computed through its body. */
export function elementFunction(application: Application): ElementFunction | undefined {
  const { op, operands, dtype } = application;
  if (op.primitive === "cast") return caster(operands[0], dtype);
  // A double cannot hold the product of two 32-bit integers.
  const wrapsAt32 = op.primitive === "mul" && !isFloat(dtype) && !isBig(dtype);
  const operator = wrapsAt32
    ? Math.imul
    : op.primitive
      ? OPERATORS[op.primitive]
      : op.specification?.(application);
  if (!operator) return undefined;
  const compute = operator as ElementFunction;
  // Half types compute in float32, so a product with a float32 number rounds twice.
  if (isHalf(dtype)) return (a, b, c) => roundToHalf(Math.fround(compute(a, b, c) as number), dtype);
  const narrow = narrowing(dtype);
  return (a, b, c) => narrow(compute(a, b, c));
}
