// Arithmetic and conversions of vectors, with AVX2 or AVX-512.
import { elementBytes, type VectorType } from "../../schedule/code.js";
import { type Constraints, type Emit, type Value, VECTOR } from "../graph.js";
import type { Computation } from "../target.js";
import { type Context, commuting, plain, READS_EITHER, READS_FIRST, READS_SECOND } from "./context.js";
import type { Encoder } from "./encoder.js";
import { type FormName, formOf } from "./forms.js";
import { compare, logic, narrowed, select, widened } from "./masks.js";
import { TO_NEAREST_EVEN, widenedFromMemory } from "./memory.js";
import { shuffle } from "./shuffles.js";

const CONVERSIONS: Partial<Record<string, FormName>> = {
  "i32 i64": "vpmovsxdq",
  "i32 u64": "vpmovsxdq",
  "u32 i64": "vpmovzxdq",
  "u32 u64": "vpmovzxdq",
  "f32 f64": "vcvtps2pd",
  "f64 f32": "vcvtpd2ps",
  "i32 f32": "vcvtdq2ps",
  "i32 f64": "vcvtdq2pd",
  "u32 f32": "vcvtudq2ps",
  "u32 f64": "vcvtudq2pd",
  "i64 f32": "vcvtqq2ps",
  "i64 f64": "vcvtqq2pd",
  "u64 f32": "vcvtuqq2ps",
  "u64 f64": "vcvtuqq2pd",
  "f32 i32": "vcvttps2dq",
  "f32 u32": "vcvttps2udq",
  "f32 i64": "vcvttps2qq",
  "f32 u64": "vcvttps2uqq",
  "f64 i32": "vcvttpd2dq",
  "f64 u32": "vcvttpd2udq",
  "f64 i64": "vcvttpd2qq",
  "f64 u64": "vcvttpd2uqq",
};
/** Immediates of `vroundpd` that raise no exception. */
const [DOWN, TOWARD_ZERO] = [9, 11];

/** A piece in which each byte is its own number. */
const BYTE_NUMBERS = [0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c];

const INTO_ANY: Constraints = { tied: [2, 0, 1], memory: [0, 1, 2] };

const has = ({ isEvex }: Encoder, name: FormName): boolean => isEvex || formOf(name).scheme !== "evex";
const unary = ({ asm, graph }: Context, args: Value[], name: FormName): Value =>
  graph.pure(VECTOR, args, plain(asm, name), READS_FIRST);
const ordered = ({ asm, graph }: Context, args: Value[], name: FormName): Value =>
  graph.pure(VECTOR, args, plain(asm, name), READS_SECOND);
const unordered = ({ asm, graph }: Context, args: Value[], name: FormName): Value =>
  graph.pure(VECTOR, args, commuting(asm, name), READS_EITHER);

/** Records the instruction and its operands on the value, so that a later `select` can absorb it. */
function withOrigin(make: typeof ordered, context: Context, args: Value[], name: FormName): Value {
  const value = make(context, args, name);
  value.origin = { op: name, args };
  return value;
}

export function vector(
  context: Context,
  operation: Computation,
  type: VectorType,
  args: Value[],
  from: VectorType,
): Value | undefined {
  const { asm, graph } = context;
  const isFloat = type[0] === "f";
  const isSigned = type[0] === "i";
  const isWide = elementBytes(type) === 8;
  const packed = isWide ? "pd" : "ps";
  const lane = isWide ? "q" : "d";

  switch (operation.op) {
    case "add": {
      const name = isFloat ? (`vadd${packed}` as const) : (`vpadd${lane}` as const);
      return withOrigin(unordered, context, args, name);
    }
    case "sub":
      return ordered(context, args, isFloat ? `vsub${packed}` : `vpsub${lane}`);
    case "mul":
      if (isFloat || !isWide) return unordered(context, args, isFloat ? `vmul${packed}` : "vpmulld");
      return asm.isEvex && !args.every((arg) => arg.hasOnlyLowHalves)
        ? unordered(context, args, "vpmullq")
        : undefined;
    case "mulLow":
      return unordered(context, args, "vpmuludq");
    case "div":
      return ordered(context, args, `vdiv${packed}`);
    case "sqrt":
      return unary(context, args, `vsqrt${packed}`);
    case "pmin":
      return withOrigin(ordered, context, args, `vmin${packed}`);
    case "pmax":
      return withOrigin(ordered, context, args, `vmax${packed}`);
    case "min":
    case "max":
      return unordered(context, args, `vp${operation.op}${isSigned ? "s" : "u"}d`);
    case "fma":
      return graph.pure(VECTOR, args, fma(context, packed), INTO_ANY);
    case "or":
      return rotation(context, args) ?? logic(context, "or", args);
    case "and":
    case "xor":
    case "not":
      return logic(context, operation.op, args);
    case "eq":
    case "lt":
    case "le":
      return compare(context, operation.op, type, args);
    case "select":
      return maskedUpdate(context, args) ?? select(context, args[0], args[1], args[2]);
    case "shl":
    case "shr": {
      const name = `vps${operation.op === "shl" ? "ll" : isSigned ? "ra" : "rl"}${lane}` as const;
      if (!has(asm, name)) return undefined;
      const shifted = graph.pure(VECTOR, args, plain(asm, name, operation.by));
      shifted.origin = { op: name, args: [args[0], graph.immediate(operation.by)] };
      return shifted;
    }
    case "shiftRight":
      return graph.pure(
        VECTOR,
        [args[0], inFirstLane(context, args[1])],
        plain(asm, `vpsrl${lane}/count`),
        READS_SECOND,
      );
    case "splat":
      if (asm.isEvex) return graph.pure(VECTOR, args, plain(asm, "vpbroadcastd"));
      return graph.pure(VECTOR, [inFirstLane(context, args[0])], plain(asm, "vbroadcastss"));
    case "shuffle": {
      const lanes = isWide ? operation.lanes.flatMap((each) => [2 * each, 2 * each + 1]) : operation.lanes;
      const shuffled = narrowed(context, lanes, args) ?? shuffle(context, lanes, args[0], args[1]);
      const half = lanes.length / 2;
      if (lanes.slice(0, half).every((lane, index) => lane === half + index))
        shuffled.origin = { op: "highHalf", args: [args[0]] };
      return shuffled;
    }
    case "roundToFloat16":
      return graph.pure(VECTOR, args, (to, x) => {
        asm.op("vcvtps2ph", to, x, TO_NEAREST_EVEN);
        asm.op("vcvtph2ps", to, to);
      });
    case "convert": {
      const name = CONVERSIONS[`${from} ${type}`];
      if (!name || !has(asm, name)) return from === "f64" && isWide ? truncate(context, args[0]) : undefined;
      if (elementBytes(from) >= elementBytes(type)) return unary(context, args, name);
      const ofMask = name === "vpmovsxdq" ? widened(context, args[0]) : undefined;
      return (
        ofMask ??
        widenedFromMemory(context, args[0], name) ??
        unary(context, [lowHalf(context, args[0])], name)
      );
    }
  }
}

/** For a reader of only the low half of `x`. AMD's processors extract a piece more quickly than they permute. */
function lowHalf({ asm, graph }: Context, x: Value): Value {
  const whole = asm.isEvex ? undefined : x.madeBy("highHalf");
  return whole ? graph.pure(VECTOR, [whole[0]], plain(asm, "vextractf128", 1)) : x;
}

/** Random draws are mostly the `or` of two shifts. AVX-512 does that in one instruction, and so does AVX2 by whole bytes. */
function rotation({ asm, graph, builder }: Context, args: readonly Value[]): Value | undefined {
  const left = args[0].madeBy("vpslld") ?? args[1].madeBy("vpslld");
  const right = args[0].madeBy("vpsrld") ?? args[1].madeBy("vpsrld");
  if (!left || left[0] !== right?.[0]) return undefined;
  const by = left[1].immediate as number;
  if (right[1].immediate !== 32 - by) return undefined;
  if (asm.isEvex) return graph.pure(VECTOR, [left[0]], plain(asm, "vprold", by), READS_FIRST);
  if (by % 8 !== 0) return undefined;
  const sources = BYTE_NUMBERS.map((word) => ((word << by) | (word >>> (32 - by))) >>> 0);
  return graph.pure(VECTOR, [left[0], builder.constant("u32", sources)], plain(asm, "vpshufb"), READS_SECOND);
}

/** By the bytes of a lane. */
const MASKABLE = { 4: ["vminps", "vmaxps"], 8: ["vaddpd", "vminpd", "vmaxpd"] } as const;

/** AVX-512 can update only some lanes, as a sum does with the last vector of a row. */
function maskedUpdate({ asm, graph }: Context, [{ mask }, next, old]: readonly Value[]): Value | undefined {
  const name = mask && MASKABLE[mask.laneBytes as 4 | 8].find((each) => next.madeBy(each)?.[0] === old);
  if (!name) return undefined;
  const args = [mask.value, ...(next.madeBy(name) as Value[])];
  return graph.pure(VECTOR, args, plain(asm, `${name}/masked`), { tied: [1], memory: [2] });
}

const inFirstLane = ({ asm, graph }: Context, word: Value): Value =>
  graph.pure(VECTOR, [word], plain(asm, "vmovd"), READS_FIRST);

/** The three forms differ in which operand is overwritten, and which may be in memory. */
const fma =
  ({ asm }: Context, packed: "ps" | "pd"): Emit =>
  (to, a, b, c) => {
    const other = to === a ? b : a;
    if (to === c) commuting(asm, `vfmadd231${packed}`)(to, a, b);
    else if (typeof other === "number") asm.op(`vfmadd213${packed}`, to, other, c);
    else asm.op(`vfmadd132${packed}`, to, c, other);
  };

/** A double as a 64-bit integer. Each half of it is an exact double, which is moved to the low bits of a significand. */
function truncate({ asm, graph, builder }: Context, x: Value): Value {
  const round = (value: Value, mode: number): Value =>
    graph.pure(VECTOR, [value], plain(asm, "vroundpd", mode), READS_FIRST);
  const bitsOf = (half: Value): Value => builder.vector("add", "f64", [half, 1.5 * 2 ** 52]);
  const whole = round(x, TOWARD_ZERO);
  const high = round(builder.vector("mul", "f64", [whole, 2 ** -32]), DOWN);
  const low = builder.vector("fma", "f64", [high, -(2 ** 32), whole]);
  return builder.vector("or", "u64", [
    builder.vector({ op: "shl", by: 32 }, "u64", [bitsOf(high)]),
    builder.vector("and", "u64", [bitsOf(low), 0xffffffff]),
  ]);
}
