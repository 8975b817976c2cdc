// Arithmetic, conversions and shuffles of vectors, with NEON.
import { elementBytes, type VectorType } from "../../schedule/code.js";
import { type Emit, type Value, VECTOR } from "../graph.js";
import type { Builder, Computation } from "../target.js";
import type { Encoder } from "./encoder.js";
import type { FormName } from "./forms.js";

const CONVERSIONS: Partial<Record<string, FormName>> = {
  "i32 i64": "sxtl/32",
  "i32 u64": "sxtl/32",
  "u32 i64": "uxtl/32",
  "u32 u64": "uxtl/32",
  "f32 f64": "fcvtl",
  "f64 f32": "fcvtn",
};
/** Between lanes of one width, by the types' first letters. */
const LANEWISE_CONVERSIONS: Partial<Record<string, FormName>> = {
  if: "scvtf",
  uf: "ucvtf",
  fi: "fcvtzs",
  fu: "fcvtzu",
};
/** By the type's first letter. There is only "greater", so the operands change places. */
const COMPARISONS = {
  f: { eq: "fcmeq", lt: "fcmgt", le: "fcmge" },
  i: { eq: "cmeq", lt: "cmgt", le: "cmge" },
  u: { eq: "cmeq", lt: "cmhi", le: "cmhs" },
} as const;
const BITWISE = { and: "and/v", or: "orr/v", xor: "eor", not: "mvn" } as const;

export function vector(
  asm: Encoder,
  builder: Builder,
  operation: Computation,
  type: VectorType,
  args: Value[],
  from: VectorType,
): Value | undefined {
  const { graph } = builder;
  const [kind, isWide] = [type[0] as keyof typeof COMPARISONS, elementBytes(type) === 8];
  const size = Number(isWide);
  const plain = (name: FormName, operands = args, ...immediates: number[]): Value =>
    graph.pure(VECTOR, operands, (...registers) => asm.op(name, ...registers, ...immediates));
  const lanewise = (name: FormName, operands = args): Value =>
    graph.pure(VECTOR, operands, (to, ...registers) => asm.op(name, to, size, ...registers));

  switch (operation.op) {
    case "add":
    case "sub":
      return lanewise(kind === "f" ? `f${operation.op}` : `${operation.op}/v`);
    case "mul":
      if (kind === "f") return lanewise("fmul");
      return isWide ? undefined : plain("mul/v");
    case "mulLow":
      return plain(
        "umull",
        args.map((arg) => plain("xtn/32", [arg])),
      );
    case "div":
    case "sqrt":
      return lanewise(`f${operation.op}`);
    case "min":
    case "max":
      return plain(`${kind === "i" ? "s" : "u"}${operation.op}`);
    case "fma":
      return graph.pure(VECTOR, args, (to, a, b) => asm.op("fmla", to, size, a, b), { tied: [2] });
    case "and":
    case "or":
    case "xor":
    case "not":
      return plain(BITWISE[operation.op]);
    case "eq":
    case "lt":
    case "le":
      return lanewise(COMPARISONS[kind][operation.op], args.toReversed());
    case "select": {
      const emit: Emit = (to, mask, a, b) =>
        to === mask ? asm.op("bsl", to, a, b) : asm.op(to === b ? "bit" : "bif", to, to === b ? a : b, mask);
      return graph.pure(VECTOR, args, emit, { tied: [2, 1, 0] });
    }
    case "shl":
    case "shr": {
      const name = operation.op === "shl" ? "shl" : kind === "i" ? "sshr" : "ushr";
      return plain(`${name}/${isWide ? 64 : 32}`, args, operation.by);
    }
    // It shifts left, by the signed low byte of each lane.
    case "shiftRight":
      return lanewise("ushl", [
        args[0],
        builder.vector("splat", "i32", [builder.word("sub", graph.immediate(0), args[1])]),
      ]);
    case "splat":
      return plain("dup/word");
    case "shuffle":
      return shuffle(
        asm,
        builder,
        isWide ? operation.lanes.flatMap((lane) => [2 * lane, 2 * lane + 1]) : operation.lanes,
        args,
      );
    case "convert": {
      const name = elementBytes(from) === elementBytes(type) && LANEWISE_CONVERSIONS[from[0] + kind];
      if (name) return lanewise(name);
      const other = CONVERSIONS[`${from} ${type}`];
      return other && plain(other);
    }
    default:
      return undefined;
  }
}

/** The lanes that each instruction picks from two vectors, and what it is given after its result, for `a` and `b`. */
const SHUFFLES: readonly [lanes: string, name: FormName, operands: readonly (number | "a" | "b")[]][] = [
  ["0000", "dup/s", ["a", 0]],
  ["1111", "dup/s", ["a", 1]],
  ["2222", "dup/s", ["a", 2]],
  ["3333", "dup/s", ["a", 3]],
  ["1032", "rev64", ["a"]],
  ["0415", "zip1", [0, "a", "b"]],
  ["2637", "zip2", [0, "a", "b"]],
  ["0246", "uzp1", [0, "a", "b"]],
  ["1357", "uzp2", [0, "a", "b"]],
  ["0426", "trn1", [0, "a", "b"]],
  ["1537", "trn2", [0, "a", "b"]],
  ["0145", "zip1", [1, "a", "b"]],
  ["2367", "zip2", [1, "a", "b"]],
  ["1234", "ext", ["a", "b", 4]],
  ["2345", "ext", ["a", "b", 8]],
  ["3456", "ext", ["a", "b", 12]],
];

/** Starts from whichever vector or single instruction gets most lanes right, and puts the others in one by one. */
function shuffle(asm: Encoder, { graph }: Builder, lanes: readonly number[], args: readonly Value[]): Value {
  const wanted = lanes.map((lane) => ({ source: args[lane >> 2], lane: lane & 3 }));
  const candidates = args.flatMap((a) =>
    args.flatMap((b) =>
      [["0123"] as const, ...SHUFFLES].map(([picks, name, operands]) => {
        const wrong = [0, 1, 2, 3].filter((index) => {
          const pick = Number(picks[index]);
          return wanted[index].source !== (pick < 4 ? a : b) || wanted[index].lane !== (pick & 3);
        });
        return { a, b, name, operands, wrong, cost: wrong.length + (name ? 1 : 0) };
      }),
    ),
  );
  const { a, b, name, operands, wrong } = candidates.reduce((best, each) =>
    each.cost < best.cost ? each : best,
  );
  const start = name
    ? graph.pure(VECTOR, [a, operands?.includes("b") ? b : a], (to, x, y) =>
        asm.op(
          name,
          to,
          ...(operands ?? []).map((operand) => (operand === "a" ? x : operand === "b" ? y : operand)),
        ),
      )
    : a;
  return wrong.reduce((so, index) => {
    const { source, lane } = wanted[index];
    return graph.pure(VECTOR, [so, source], (to, _, x) => asm.op("ins", to, index, x, lane), { tied: [0] });
  }, start);
}
