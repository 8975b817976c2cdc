// Arithmetic and comparisons of words on AArch64.
import { type Emit, type Graph, type Test, type Value, WORD } from "../graph.js";
import type { Arithmetic, Selector } from "../target.js";
import { type Encoder, IMMEDIATE_LIMIT, SCRATCH, SCRATCH_VECTOR } from "./encoder.js";
import { EQUAL, type FormName, HIGHER, LOWER, NOT_EQUAL } from "./forms.js";

const FORM_OF: Readonly<Record<Exclude<Arithmetic, "rem">, FormName>> = {
  add: "add",
  sub: "sub",
  mul: "mul",
  div: "udiv",
  and: "and",
  or: "orr",
  shiftLeft: "lsl",
  shiftRight: "lsr",
};

const isSmall = (value: number | undefined): value is number =>
  value !== undefined && value >= 0 && value < IMMEDIATE_LIMIT;

export function words(asm: Encoder, graph: Graph): Omit<Selector, "vector" | "access"> {
  const test = (args: Value[], emit: Emit, condition: number): Test => ({
    args,
    emit,
    constraints: {},
    condition,
  });
  return {
    // Division by zero gives zero, so even that is pure.
    word(op, a, b) {
      const constant = b.immediate;
      const withConstant = (name: FormName, by: number): Value =>
        graph.pure(WORD, [a], (to, x) => asm.op(name, to, x, by));
      if (constant !== undefined) {
        if (op === "add" && isSmall(Math.abs(constant)))
          return withConstant(constant < 0 ? "sub/i" : "add/i", Math.abs(constant));
        if (op === "shiftLeft" || op === "shiftRight")
          return withConstant(op === "shiftLeft" ? "lsl/i" : "lsr/i", constant);
      }
      if (op !== "rem") return graph.pure(WORD, [a, b], (to, x, y) => asm.op(FORM_OF[op], to, x, y));
      return graph.pure(WORD, [a, b], (to, x, y) => {
        asm.op("udiv", SCRATCH, x, y);
        asm.op("msub", to, SCRATCH, y, x);
      });
    },
    compare(op, a, b) {
      const withConstant = (value: Value, constant: number, order: number): Test =>
        test([value], (x) => asm.op("cmp/i", x, constant), op === "eq" ? EQUAL : order);
      if (isSmall(b.immediate)) return withConstant(a, b.immediate, LOWER);
      if (isSmall(a.immediate)) return withConstant(b, a.immediate, HIGHER);
      return test([a, b], (x, y) => asm.op("cmp", x, y), op === "eq" ? EQUAL : LOWER);
    },
    any(mask) {
      const emit: Emit = (x) => {
        asm.op("umaxp", SCRATCH_VECTOR, x, x);
        asm.op("fmov", SCRATCH, SCRATCH_VECTOR);
        asm.op("cmp/i", SCRATCH, 0);
      };
      return test([mask], emit, NOT_EQUAL);
    },
    flag: ({ args, emit, condition }) =>
      graph.pure(WORD, [...args], (to, ...operands) => {
        emit(...operands);
        asm.op("cset", to, condition);
      }),
    choose: ({ args, emit, condition }, ifTrue, ifFalse) =>
      graph.pure(WORD, [ifTrue, ifFalse, ...args], (to, x, y, ...operands) => {
        emit(...operands);
        asm.op("csel", to, x, y, condition);
      }),
  };
}
