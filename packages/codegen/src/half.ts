// float16 and bfloat16 by integer arithmetic on the bits of an f32. Encoded halves are i32 values from 0 to 0xffff.
import type { HalfDType } from "@opfuse/core/internal";
import type { Builder } from "./builder.js";
import type { Expr } from "./expr.js";

const SIGN = 0x8000_0000;
const INFINITY = 0x7f80_0000;
const QUIET_NAN = 0x7fc0_0000;
/** The difference between the two formats' exponent biases, in an f32's exponent field. */
const REBIAS = (127 - 15) << 23;
const SMALLEST_NORMAL = (127 - 14) << 23;
/** 65520, the first magnitude that rounds to infinity. */
const OVERFLOW = 0x477f_f000;

const bitsOf = (b: Builder, x: Expr): Expr => b.bitcast(x, "i32");
const magnitudeOf = (b: Builder, x: Expr): Expr => b.and(bitsOf(b, x), ~SIGN);

/** Rounds to nearest even, leaving the dropped bits as they fall. */
function roundBits(b: Builder, bits: Expr, dropped: number): Expr {
  return b.add(b.add(bits, 2 ** (dropped - 1) - 1), b.and(b.shr(bits, dropped), 1));
}

export function decodeHalf(b: Builder, encoded: Expr, dtype: HalfDType): Expr {
  if (dtype === "bfloat16") return b.bitcast(b.shl(encoded, 16), "f32");
  const magnitude = b.and(encoded, 0x7fff);
  const moved = b.shl(magnitude, 13);
  const subnormal = bitsOf(b, b.mul(b.convert(magnitude, "f32"), 2 ** -24));
  const finite = b.select(b.lt(magnitude, 0x400), subnormal, b.add(moved, REBIAS));
  const unsigned = b.select(b.lt(0x7bff, magnitude), b.or(moved, INFINITY), finite);
  return b.bitcast(b.or(unsigned, b.and(b.shl(encoded, 16), SIGN)), "f32");
}

function roundedBfloat16(b: Builder, x: Expr): Expr {
  // The carry from rounding could turn a NaN into an infinity or a zero.
  return b.select(b.isNaN(x), QUIET_NAN, roundBits(b, bitsOf(b, x), 16));
}

const topHalf = (b: Builder, bits: Expr): Expr => b.bitcast(b.shr(b.bitcast(bits, "u32"), 16), "i32");

export function encodeHalf(b: Builder, x: Expr, dtype: HalfDType): Expr {
  if (dtype === "bfloat16") return topHalf(b, roundedBfloat16(b, x));
  const magnitude = magnitudeOf(b, x);
  // The last place of 0.5 is that of a subnormal float16, so the addition does the rounding.
  const subnormal = b.and(bitsOf(b, b.add(b.bitcast(magnitude, "f32"), 0.5)), 0x7ff);
  const normal = b.shr(roundBits(b, b.sub(magnitude, REBIAS), 13), 13);
  const finite = b.select(b.lt(magnitude, SMALLEST_NORMAL), subnormal, normal);
  const notFinite = b.select(b.lt(INFINITY, magnitude), 0x7e00, b.constant(0x7c00, "i32"));
  return b.or(
    b.rare(b.lt(OVERFLOW - 1, magnitude), notFinite, finite),
    topHalf(b, b.and(bitsOf(b, x), SIGN)),
  );
}

/** The nearest half, still as an f32. */
export function roundToHalf(b: Builder, x: Expr, dtype: HalfDType): Expr {
  if (dtype === "bfloat16") return b.bitcast(b.and(roundedBfloat16(b, x), 0xffff_0000), "f32");
  const magnitude = magnitudeOf(b, x);
  const isSubnormal = b.and(b.lt(0, magnitude), b.lt(magnitude, SMALLEST_NORMAL));
  const normal = b.bitcast(b.and(roundBits(b, bitsOf(b, x), 13), ~0x1fff), "f32");
  return b.rare(
    b.or(isSubnormal, b.lt(OVERFLOW - 1, magnitude)),
    decodeHalf(b, encodeHalf(b, x, dtype), dtype),
    normal,
  );
}
