// The operations that some processor lacks, in terms of those that it has. Each gives exactly the same bits.
import { elementBytes, type VectorType } from "../schedule/code.js";
import type { Value } from "./graph.js";
import type { Builder, Computation } from "./target.js";

const shr = (b: Builder, type: VectorType, x: Value, by: number): Value =>
  b.vector({ op: "shr", by }, type, [x]);
const signBit = (type: VectorType): bigint => 1n << BigInt(8 * elementBytes(type) - 1);
/** The bits of the double 2 ** exponent. */
const powerBits = (exponent: number): bigint => BigInt(1023 + exponent) << 52n;

export function leavesOnlyLowHalves(
  operation: Computation,
  type: VectorType,
  args: readonly Value[],
  from: VectorType,
): boolean {
  if (operation.op === "convert") return from === "u32" && (type === "u64" || type === "i64");
  if (operation.op === "shr") return type === "u64" && operation.by >= 32;
  return operation.op === "and" && args.some((arg) => arg.hasOnlyLowHalves);
}

export function expand(
  b: Builder,
  operation: Computation,
  type: VectorType,
  args: readonly Value[],
  from: VectorType,
): Value {
  const [x, y] = args;
  switch (operation.op) {
    case "not":
      return b.vector("xor", type, [x, -1]);
    case "le":
      return b.vector("not", type, [b.vector("lt", type, [y, x])]);
    // Unsigned: flipping the top bit maps that order onto the signed one.
    case "lt": {
      const flipped = args.map((arg) => b.vector("xor", type, [arg, signBit(type)]));
      return b.vector("lt", type === "u32" ? "i32" : "i64", flipped);
    }
    // Signed, of 64 bits: the sign is spread by subtracting it from where it has come to.
    case "shr": {
      const sign = signBit(type) >> BigInt(operation.by);
      return b.vector("sub", type, [b.vector("xor", type, [shr(b, "u64", x, operation.by), sign]), sign]);
    }
    case "mul":
      return multiply64(b, x, y);
    case "pmin":
      return b.vector("select", type, [b.vector("lt", type, args), x, y]);
    case "pmax":
      return b.vector("select", type, [b.vector("lt", type, [y, x]), x, y]);
    case "convert":
      return convert(b, x, from, type);
    default:
      throw new Error(`No instruction does ${operation.op} on ${type}.`);
  }
}

function multiply64(b: Builder, x: Value, y: Value): Value {
  const add = (first: Value, second: Value): Value => b.vector("add", "u64", [first, second]);
  const low = b.vector("mulLow", "u64", [x, y]);
  const crossed = [
    [x, y],
    [y, x],
  ]
    .filter(([high]) => !high.hasOnlyLowHalves)
    .map(([high, other]) => b.vector("mulLow", "u64", [shr(b, "u64", high, 32), other]));
  if (crossed.length === 0) return low;
  return add(low, b.vector({ op: "shl", by: 32 }, "u64", [crossed.reduce(add)]));
}

function convert(b: Builder, x: Value, from: VectorType, to: VectorType): Value {
  const via = (type: VectorType, value = x): Value =>
    b.vector("convert", to, [b.vector("convert", type, [value], from)], type);
  const isInteger = (type: VectorType): boolean => !type.startsWith("f");
  if (isInteger(from) && isInteger(to)) {
    if (elementBytes(from) === elementBytes(to)) return x;
    const lanes = Array.from({ length: b.machine.vectorBytes / 4 }, (_, lane) => 2 * lane);
    return b.vector({ op: "shuffle", lanes }, to, [x, x]);
  }
  switch (`${from} ${to}`) {
    // Each half is exact, and their sum is rounded once.
    case "u32 f32": {
      const [high, low] = [shr(b, from, x, 16), b.vector("and", from, [x, 0xffff])].map((half) =>
        b.vector("convert", to, [half], "i32"),
      );
      return b.vector("fma", to, [high, 2 ** 16, low]);
    }
    case "f32 u32": {
      const isHigh = b.vector("le", from, [2 ** 31, x]);
      const rest = b.vector("sub", from, [x, b.vector("and", from, [isHigh, 2 ** 31])]);
      const top = b.vector({ op: "shl", by: 31 }, to, [isHigh]);
      return b.vector("xor", to, [b.vector("convert", "i32", [rest], from), top]);
    }
    case "i64 f64":
    case "u64 f64":
      return wideToDouble(b, x, from === "i64");
    case "i64 f32":
    case "u64 f32":
      return via("f64", roundToOdd(b, x, from));
    case "f32 i64":
    case "f32 u64":
      return via("f64");
    default:
      return via(from === "u32" || to === "u32" ? "u64" : "i64");
  }
}

/** Each half is put in the significand of a double. Taking away those doubles' own size leaves one sum to round. */
function wideToDouble(b: Builder, x: Value, isSigned: boolean): Value {
  const low = b.vector("or", "u64", [b.vector("and", "u64", [x, 0xffffffff]), powerBits(52)]);
  if (x.hasOnlyLowHalves) return b.vector("sub", "f64", [low, 2 ** 52]);
  const high = b.vector("xor", "u64", [shr(b, "u64", x, 32), powerBits(84) | (isSigned ? 1n << 31n : 0n)]);
  const bias = 2 ** 84 + (isSigned ? 2 ** 63 : 0) + 2 ** 52;
  return b.vector("add", "f64", [b.vector("sub", "f64", [high, bias]), low]);
}

/** An integer that a double holds exactly, and that rounds to a float as `x` does: what is dropped leaves an odd bit. */
function roundToOdd(b: Builder, x: Value, type: VectorType): Value {
  const carried = b.vector("add", type, [b.vector("and", type, [x, 0x7ff]), 0x7ff]);
  const odd = b.vector("and", type, [b.vector("or", type, [x, carried]), -0x800]);
  const shifted = type === "i64" ? b.vector("add", type, [x, 2n ** 52n]) : x;
  return b.vector("select", type, [b.vector("eq", type, [shr(b, "u64", shifted, 53), 0]), x, odd]);
}
