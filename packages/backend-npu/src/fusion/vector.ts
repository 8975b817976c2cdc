// Elementwise ops as Ascend C vector instructions on one tile. Every value is held as float32: a half type is
// rounded after each op, and a bool is 0 or 1.
import type { Attrs, DType, Group, Node, Op, Primitive, Value } from "@opfuse/core";
import { isHalf } from "@opfuse/core/internal";
import { xlogy } from "@opfuse/ops";
import { SMALLEST_NORMAL } from "../subnormal.js";

/** A tile in the on-chip buffer, written once. A bool is a byte in memory; a mask has a bit for each element. */
export interface Register {
  readonly type: "float32" | "float16" | "bfloat16" | "bool" | "mask";
}

/** A register, or a C++ expression that is the same for every element. */
type Term = Register | string;

export interface Instruction {
  readonly name: string;
  readonly result: Register;
  readonly args: readonly Term[];
}

export interface VectorCode {
  readonly inputs: readonly Register[];
  readonly scalarCount: number;
  readonly instructions: readonly Instruction[];
  /** Each is the result of an instruction, and no two are the same. */
  readonly outputs: readonly Register[];
}

export const VECTOR_DTYPES: readonly DType[] = ["float32", "float16", "bfloat16", "bool"];

const [ZERO, ONE] = ["0.0f", "1.0f"];

class Emitter {
  readonly instructions: Instruction[] = [];
  /** What a rounded value or a 0-or-1 came from. Where its readers use that instead, it is dropped as dead. */
  readonly #unrounded = new Map<Term, { dtype: DType; before: Term }>();
  readonly #masks = new Map<Term, Register>();

  emit(name: string, args: readonly Term[], type: Register["type"] = "float32"): Register {
    const result = { type };
    this.instructions.push({ name, result, args });
    return result;
  }

  tile(term: Term): Register {
    return typeof term === "string" ? this.emit("Duplicate", [term]) : term;
  }

  add(x: Term, y: Term): Register {
    return this.#commuting("Add", x, y);
  }

  mul(x: Term, y: Term): Register {
    return this.#commuting("Mul", x, y);
  }

  neg(x: Term): Register {
    return this.mul(x, "-1.0f");
  }

  /** For an instruction that has no form with a scalar on the A2. */
  onTiles(name: string, ...args: Term[]): Register {
    const tiles = args.map((arg) => this.tile(arg));
    return this.emit(name, tiles);
  }

  compare(mode: "EQ" | "LT" | "LE", x: Term, y: Term): Register {
    const name = typeof y === "string" ? "CompareScalar" : "Compare";
    const mask = this.emit(name, [this.tile(x), y, `CMPMODE::${mode}`], "mask");
    const truth = this.#select(mask, ONE, ZERO);
    this.#masks.set(truth, mask);
    return truth;
  }

  where(condition: Term, x: Term, y: Term): Register {
    const mask = this.#masks.get(condition);
    return mask ? this.#select(mask, x, y) : this.where(this.compare("EQ", condition, ONE), x, y);
  }

  /** From a dtype's storage. Bytes convert only to and from float16. */
  load(stored: Register): Register {
    if (stored.type === "float32") return stored;
    return this.load(
      this.emit("Cast", [stored, "RoundMode::CAST_NONE"], stored.type === "bool" ? "float16" : "float32"),
    );
  }

  /** To the storage of a dtype narrower than float32. */
  narrow(term: Term, dtype: DType): Register {
    const rounded = this.#unrounded.get(term);
    const source =
      dtype === "bool"
        ? this.narrow(term, "float16")
        : this.tile(rounded?.dtype === dtype ? rounded.before : term);
    return this.emit("Cast", [source, "RoundMode::CAST_RINT"], dtype as Register["type"]);
  }

  round(term: Term, dtype: DType): Term {
    if (!isHalf(dtype)) return term;
    const rounded = this.load(this.narrow(term, dtype));
    this.#unrounded.set(rounded, { dtype, before: term });
    return rounded;
  }

  /** Adds and Muls take a scalar as their second operand. */
  #commuting(name: "Add" | "Mul", x: Term, y: Term): Register {
    if (typeof y === "string") return this.emit(`${name}s`, [this.tile(x), y]);
    return typeof x === "string" ? this.emit(`${name}s`, [y, x]) : this.emit(name, [x, y]);
  }

  #select(mask: Register, x: Term, y: Term): Register {
    const mode = typeof y === "string" ? "SCALAR" : "TENSOR";
    return this.emit("Select", [mask, this.tile(x), y, `SELMODE::VSEL_TENSOR_${mode}_MODE`]);
  }
}

type Rule = (e: Emitter, args: readonly Term[], dtype: DType, attrs: Attrs) => Term;

const exp: Rule = (e, [x], dtype, { precision }) => {
  const plain = e.onTiles("Exp", x);
  if (precision !== "high") return e.round(plain, dtype);
  const root = e.emit("Exp", [e.mul(x, "0.5f")]);
  return e.round(e.where(e.compare("LT", plain, `${SMALLEST_NORMAL}f`), e.mul(root, root), plain), dtype);
};

const xlogyRule: Rule = (e, [x, y], dtype) => {
  const ys = e.tile(y);
  const product = e.mul(x, e.emit("Ln", [ys]));
  const zeroed = e.where(e.compare("EQ", x, ZERO), ZERO, product);
  return e.round(e.where(e.compare("EQ", ys, ys), zeroed, ys), dtype);
};

/** Sqrt promises nothing for zero or less. */
const sqrt: Rule = (e, [term], dtype) => {
  const [x, zero] = [e.tile(term), e.tile(ZERO)];
  const zeroOrNaN = e.where(e.compare("EQ", x, ZERO), x, e.emit("Div", [zero, zero]));
  return e.round(e.where(e.compare("LE", x, ZERO), zeroOrNaN, e.emit("Sqrt", [x])), dtype);
};

/**
 * Built from comparisons, since Max and Min are declared with no rule for NaN or for the two zeros. Adding a zero
 * changes no other number, and gives -0 only if both are -0, which is maximum's rule. Minimum's is its mirror image.
 */
const extreme =
  (larger: boolean): Rule =>
  (e, args) => {
    const [x, y] = args.map((arg) => e.tile(arg));
    const besideZero = larger ? e.add(x, y) : e.neg(e.emit("Sub", [e.neg(x), y]));
    const otherwise = e.where(e.compare("EQ", x, ZERO), besideZero, e.where(e.compare("EQ", x, x), y, x));
    return e.where(larger ? e.compare("LT", y, x) : e.compare("LT", x, y), x, otherwise);
  };

/** These need Add, Sub, Div or Sqrt, which no other rule uses. */
const ARITHMETIC: Readonly<Partial<Record<Primitive, Rule>>> = {
  add: (e, [x, y], dtype) => (dtype === "bool" ? e.where(x, x, y) : e.round(e.add(x, y), dtype)),
  sub: (e, [x, y], dtype) => e.round(e.onTiles("Sub", x, y), dtype),
  div: (e, [x, y], dtype) => e.round(e.onTiles("Div", x, y), dtype),
  sqrt,
  maximum: extreme(true),
  minimum: extreme(false),
};

export const ARITHMETIC_PRIMITIVES = Object.keys(ARITHMETIC) as readonly Primitive[];

const PRIMITIVES: Readonly<Partial<Record<Primitive, Rule>>> = {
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

export const vectorRule = (op: Op): Rule | undefined =>
  op === xlogy.op ? xlogyRule : op.primitive && PRIMITIVES[op.primitive];

export const dtypesOf = ({ inputs, outputs }: Node): DType[] =>
  [...inputs, ...outputs].map(({ dtype }) => dtype);

/** Every node of the group must have a rule, and only dtypes that registers have. */
export function vectorize(group: Group): VectorCode {
  const e = new Emitter();
  const inputs = group.inputs.map(({ value }) => ({ type: value.dtype }) as Register);
  const terms = new Map<Value, Term>(group.scalars.map((value, index) => [value, `scalar${index}.value`]));
  const termOf = (value: Value): Term => terms.get(value) as Term;
  for (const [index, { value }] of group.inputs.entries()) terms.set(value, e.load(inputs[index]));
  for (const {
    op,
    attrs,
    inputs: args,
    outputs: [result],
  } of group.nodes)
    terms.set(result, (vectorRule(op) as Rule)(e, args.map(termOf), result.dtype, attrs));

  const outputs: Register[] = [];
  for (const { value } of group.outputs) {
    const stored = value.dtype === "float32" ? e.tile(termOf(value)) : e.narrow(termOf(value), value.dtype);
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
