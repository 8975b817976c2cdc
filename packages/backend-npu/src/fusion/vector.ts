// Elementwise ops as vector instructions.
import type { Attrs, DType, Group, Op, Primitive, Value } from "@opfuse/core";
import { definitionOf, interpretBody } from "@opfuse/core/internal";
import { xlogy } from "@opfuse/ops";
import type { VectorUnit } from "../products.js";
import { SMALLEST_NORMAL } from "../subnormal.js";
import {
  Emitter,
  type Instruction,
  KEEP_SUBNORMALS,
  ONE,
  type Register,
  type Term,
  ZERO,
} from "./emitter.js";

export interface VectorCode {
  readonly inputs: readonly Register[];
  readonly scalarCount: number;
  readonly instructions: readonly Instruction[];
  /** Each is the result of an instruction, and no two are the same. */
  readonly outputs: readonly Register[];
}

export const VECTOR_DTYPES: readonly DType[] = ["float32", "float16", "bfloat16", "bool"];

type VectorRule = (e: Emitter, args: readonly Term[], dtype: DType, attrs: Attrs) => Term;

const exp: VectorRule = (e, [x], dtype, { precision }) => {
  if (precision === "high" && e.unit.hasExpConfig)
    return e.round(e.onTiles(`Exp<float, ${KEEP_SUBNORMALS}>`, x), dtype);
  const plain = e.onTiles("Exp", x);
  if (precision !== "high") return e.round(plain, dtype);
  const root = e.emit("Exp", [e.mul(x, "0.5f")]);
  return e.round(e.where(e.compare("LT", plain, `${SMALLEST_NORMAL}f`), e.mul(root, root), plain), dtype);
};

/** It stays one node, so that CANN's own operator can take it where it stands alone. */
const xlogyRule: VectorRule = (e, args, dtype, attrs) => {
  const inFloat32 = {
    op: definitionOf(xlogy.op),
    attrs,
    operands: ["float32", "float32"],
    dtype: "float32",
  } as const;
  const result = interpretBody(inFloat32, args, {
    constant: (value) => `${Number(value).toExponential()}f`,
    apply: (step, terms) => (vectorRule(step.op) as VectorRule)(e, terms, step.dtype, step.attrs),
  });
  return e.round(result, dtype);
};

/** Sqrt promises nothing for zero or less. */
const sqrt: VectorRule = (e, [term], dtype) => {
  const [x, zero] = [e.splat(term), e.splat(ZERO)];
  const zeroOrNaN = e.where(e.compare("EQ", x, ZERO), x, e.emit("Div", [zero, zero]));
  return e.round(e.where(e.compare("LE", x, ZERO), zeroOrNaN, e.emit("Sqrt", [x])), dtype);
};

/**
 * Built from comparisons, since Max and Min are declared with no rule for NaN or for the two zeros. Adding a zero
 * changes no other number, and gives -0 only if both are -0, which is maximum's rule. Minimum's is its mirror image.
 */
const extreme =
  (larger: boolean): VectorRule =>
  (e, args) => {
    const [x, y] = args.map((arg) => e.splat(arg));
    const besideZero = larger ? e.add(x, y) : e.neg(e.emit("Sub", [e.neg(x), y]));
    const otherwise = e.where(e.compare("EQ", x, ZERO), besideZero, e.where(e.compare("EQ", x, x), y, x));
    return e.where(larger ? e.compare("LT", y, x) : e.compare("LT", x, y), x, otherwise);
  };

/** These need Add, Sub, Div or Sqrt, which no other rule uses. */
const ARITHMETIC: Readonly<Partial<Record<Primitive, VectorRule>>> = {
  add: (e, [x, y], dtype) => (dtype === "bool" ? e.where(x, x, y) : e.round(e.add(x, y), dtype)),
  sub: (e, [x, y], dtype) => e.round(e.onTiles("Sub", x, y), dtype),
  div: (e, [x, y], dtype) => e.round(e.onTiles("Div", x, y), dtype),
  sqrt,
  maximum: extreme(true),
  minimum: extreme(false),
};

export const ARITHMETIC_PRIMITIVES = Object.keys(ARITHMETIC) as readonly Primitive[];

const PRIMITIVES: Readonly<Partial<Record<Primitive, VectorRule>>> = {
  ...ARITHMETIC,
  exp,
  log: (e, [x], dtype) => e.round(e.onTiles("Ln", x), dtype),
  mul: (e, [x, y], dtype) => e.round(e.mul(x, y), dtype),
  neg: (e, [x]) => e.neg(x),
  abs: (e, [x]) => e.where(e.compare("EQ", x, ZERO), ZERO, e.where(e.compare("LT", x, ZERO), e.neg(x), x)),
  eq: (e, [x, y]) => e.compare("EQ", x, y),
  lt: (e, [x, y]) => e.compare("LT", x, y),
  le: (e, [x, y]) => e.compare("LE", x, y),
  logicalAnd: (e, [x, y]) => e.mul(x, y),
  logicalOr: (e, [x, y]) => e.where(x, x, y),
  logicalNot: (e, [x]) => e.compare("EQ", x, ZERO),
  where: (e, [condition, x, y]) => e.where(condition, x, y),
  cast: (e, [x], dtype) =>
    dtype === "bool" ? e.compare("EQ", e.compare("EQ", x, ZERO), ZERO) : e.round(x, dtype),
  full: (_, [x]) => x,
};

export const vectorRule = (op: Op): VectorRule | undefined =>
  op === xlogy.op ? xlogyRule : op.primitive && PRIMITIVES[op.primitive];

/** Every node of the group must have a rule, and only dtypes that registers have. */
export function vectorize(group: Group, unit: VectorUnit): VectorCode {
  const e = new Emitter(unit);
  const inputs = group.inputs.map(({ value }) => ({ type: value.dtype }) as Register);
  const terms = new Map<Value, Term>(group.scalars.map((value, index) => [value, `scalar${index}.value`]));
  const termOf = (value: Value): Term => terms.get(value) as Term;
  for (const [index, { value }] of group.inputs.entries()) terms.set(value, e.load(inputs[index]));
  for (const node of group.nodes) {
    const rule = vectorRule(node.op) as VectorRule;
    const [result] = node.outputs;
    terms.set(result, rule(e, node.inputs.map(termOf), result.dtype, node.attrs));
  }

  const outputs: Register[] = [];
  for (const { value } of group.outputs) {
    const stored = value.dtype === "float32" ? e.splat(termOf(value)) : e.narrow(termOf(value), value.dtype);
    // Each output needs a buffer of its own, and multiplying by one copies.
    outputs.push(inputs.includes(stored) || outputs.includes(stored) ? e.mul(stored, ONE) : stored);
  }
  return {
    inputs,
    scalarCount: group.scalars.length,
    instructions: needed(e.instructions, outputs),
    outputs,
  };
}

function needed(instructions: readonly Instruction[], outputs: readonly Register[]): Instruction[] {
  const live = new Set<Term>(outputs);
  for (const { result, args } of instructions.toReversed())
    if (live.has(result)) for (const arg of args) live.add(arg);
  return instructions.filter(({ result }) => live.has(result));
}
