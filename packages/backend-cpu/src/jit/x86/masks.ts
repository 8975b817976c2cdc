// Comparisons, and what uses them. AVX-512 compares into a mask register. A mask is then made both ways, there and as a
// vector, and whichever of them nothing needs is pruned.
import { elementBytes, type VectorType } from "../../schedule/code.js";
import { type Emit, MASK, type Test, type Value, VECTOR } from "../graph.js";
import { type Context, commuting, plain, READS_EITHER, READS_SECOND } from "./context.js";
import { NOT_EQUAL } from "./operands.js";

const PREDICATES = { eq: 0, lt: 1, le: 2 };
/** The same with the operands swapped. Those for floats are false for a NaN. */
const SWAPPED = { float: { eq: 0, lt: 14, le: 13 }, integer: { eq: 0, lt: 6, le: 5 } };
/** The bit of a predicate that negates it. */
const NEGATION = 4;
const READS_THIRD = { memory: [2] };
const MASK_COMPARES = {
  f32: "vcmpps/k",
  f64: "vcmppd/k",
  i32: "vpcmpd",
  i64: "vpcmpq",
  u32: "vpcmpud",
  u64: "vpcmpuq",
} as const;

function spread({ asm, graph }: Context, mask: Value, laneBytes: number): Value {
  const vector = graph.pure(VECTOR, [mask], plain(asm, laneBytes === 8 ? "vpmovm2q" : "vpmovm2d"));
  vector.mask = { value: mask, laneBytes };
  return vector;
}

export function compare(
  context: Context,
  op: keyof typeof PREDICATES,
  type: VectorType,
  args: Value[],
): Value | undefined {
  const { asm, graph } = context;
  const isFloat = type[0] === "f";
  const isWide = elementBytes(type) === 8;
  function byPredicate(flip: number): Value {
    const name = asm.isEvex ? MASK_COMPARES[type] : isWide ? "vcmppd" : "vcmpps";
    const emit: Emit = (to, a, b) =>
      typeof a === "number"
        ? asm.op(name, to, a, b, PREDICATES[op] ^ flip)
        : asm.op(name, to, b, a, SWAPPED[isFloat ? "float" : "integer"][op] ^ flip);
    const result = graph.pure(asm.isEvex ? MASK : VECTOR, args, emit, READS_EITHER);
    const value = asm.isEvex ? spread(context, result, elementBytes(type)) : result;
    value.opposite = () => byPredicate(flip ^ NEGATION);
    return value;
  }
  if (asm.isEvex || isFloat) return byPredicate(0);
  if (op === "eq")
    return graph.pure(VECTOR, args, commuting(asm, isWide ? "vpcmpeqq" : "vpcmpeqd"), READS_EITHER);
  if (op === "le" || type.startsWith("u")) return undefined;
  return graph.pure(VECTOR, args.toReversed(), plain(asm, isWide ? "vpcmpgtq" : "vpcmpgtd"), READS_SECOND);
}

export function logic(context: Context, op: "and" | "or" | "xor" | "not", args: Value[]): Value | undefined {
  const { asm, graph } = context;
  if (op === "not" && args[0].opposite && args[0].block.isOpen) return args[0].opposite();
  const laneBytes = args[0].mask?.laneBytes;
  if (laneBytes && args.every(({ mask }) => mask?.laneBytes === laneBytes)) {
    const masks = args.map(({ mask }) => mask?.value as Value);
    return spread(context, graph.pure(MASK, masks, plain(asm, `k${op}w`)), laneBytes);
  }
  if (op === "not") return undefined;
  return graph.pure(VECTOR, args, commuting(asm, asm.isEvex ? `vp${op}d` : `vp${op}`), READS_EITHER);
}

/** The low half of a mask of 32-bit lanes, or of the shuffle that brings down its high half, as one of 64-bit lanes. */
export function widened(context: Context, x: Value): Value | undefined {
  const [whole] = x.madeBy("highHalf") ?? [x];
  if (whole.mask?.laneBytes !== 4) return undefined;
  const bits = whole.mask.value;
  return spread(
    context,
    whole === x ? bits : context.graph.pure(MASK, [bits], plain(context.asm, "kshiftrw", 8)),
    8,
  );
}

/** The shuffle that makes one mask of 32-bit lanes from two of 64-bit lanes. */
export function narrowed(
  context: Context,
  lanes: readonly number[],
  [low, high]: Value[],
): Value | undefined {
  if (low.mask?.laneBytes !== 8 || high.mask?.laneBytes !== 8) return undefined;
  if (lanes.some((lane, index) => lane >> 1 !== index)) return undefined;
  const bits = context.graph.pure(MASK, [high.mask.value, low.mask.value], plain(context.asm, "kunpckbw"));
  return spread(context, bits, 4);
}

/** Takes `ifTrue` in the lanes whose bits are set in a mask register. */
export function blend(
  { asm, graph }: Context,
  mask: Value,
  laneBytes: number,
  ifTrue: Value,
  ifFalse: Value,
): Value {
  const name = laneBytes === 8 ? "vblendmpd" : "vblendmps";
  return graph.pure(VECTOR, [mask, ifFalse, ifTrue], plain(asm, name), READS_THIRD);
}

const isZero = ({ home }: Value): boolean => home?.kind === "pool" && home.words.every((word) => word === 0);

export function select(context: Context, condition: Value, ifTrue: Value, ifFalse: Value): Value {
  const { asm, graph } = context;
  if (condition.mask) return blend(context, condition.mask.value, condition.mask.laneBytes, ifTrue, ifFalse);
  if (!asm.isEvex) {
    // Intel's processors take two or three operations for a blend by a vector, and one for these.
    if (isZero(ifFalse))
      return graph.pure(VECTOR, [condition, ifTrue], commuting(asm, "vpand"), READS_EITHER);
    if (isZero(ifTrue)) return graph.pure(VECTOR, [condition, ifFalse], plain(asm, "vpandn"), READS_SECOND);
    return graph.pure(VECTOR, [ifFalse, ifTrue, condition], plain(asm, "vblendvps"), READS_SECOND);
  }
  // Each truth table is of the three operands in the order in which they are given.
  const emit: Emit = (to, mask, a, b) =>
    to === mask
      ? asm.op("vpternlogd", to, a, b, 0xca)
      : asm.op("vpternlogd", to, mask, to === a ? b : a, to === a ? 0xe2 : 0xb8);
  return graph.pure(VECTOR, [condition, ifTrue, ifFalse], emit, { tied: [0, 1, 2], memory: [2] });
}

export function any({ asm, graph }: Context, vector: Value): Test {
  const test = (name: "vtestps" | `kortest${"b" | "w"}`, value: Value): Test => ({
    args: [value],
    emit: (x) => asm.op(name, x, x),
    constraints: {},
    condition: NOT_EQUAL,
  });
  if (!asm.isEvex) return test("vtestps", vector);
  if (vector.mask) return test(vector.mask.laneBytes === 8 ? "kortestb" : "kortestw", vector.mask.value);
  return test(
    "kortestw",
    graph.pure(MASK, [vector], (to, x) => asm.op("vptestmd", to, x, x)),
  );
}
