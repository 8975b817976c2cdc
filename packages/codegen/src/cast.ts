// Conversions between dtypes, apart from the final rounding or wrapping that every op gets.
import type { DType } from "@opfuse/core";
import { bytesPerElement, integerRange, isFloat, isHalf, isSigned } from "@opfuse/core/internal";
import type { Builder } from "./builder.js";
import { type Expr, isWideType, machineTypeOf } from "./expr.js";

/** Brings an i32 back into the range of an 8- or 16-bit dtype. */
export function wrapInteger(b: Builder, x: Expr, dtype: DType): Expr {
  const bits = 8 * bytesPerElement(dtype);
  if (bits >= 32) return x;
  return isSigned(dtype) ? b.shr(b.shl(x, 32 - bits), 32 - bits) : b.and(x, 2 ** bits - 1);
}

function saturate(b: Builder, x: Expr, dtype: DType): Expr {
  const [min, max] = integerRange(dtype);
  // Both bounds are zero or powers of two, and so exact in any float.
  const [below, above] = [b.le(x, Number(min)), b.le(Number(BigInt(max) + 1n), x)];
  const tame = b.select(b.or(b.or(below, above), b.isNaN(x)), 0, x);
  return b.select(above, max, b.select(below, min, b.convert(tame, machineTypeOf(dtype))));
}

/**
 * An f32 that rounds to a half type just as `x` itself would. Rounding to nearest twice could land on a false tie,
 * so whatever is lost on the way is kept as an odd last bit.
 */
function narrowToOdd(b: Builder, x: Expr): Expr {
  const nearest = b.convert(x, "f32");
  if (x.type === "f64") {
    const back = b.convert(nearest, "f64");
    const bits = b.bitcast(nearest, "i32");
    const truncated = b.select(b.lt(b.unary("abs", x), b.unary("abs", back)), b.sub(bits, 1), bits);
    return b.bitcast(b.select(b.eq(back, x), bits, b.or(truncated, 1)), "f32");
  }
  // Each step keeps between 10 and 24 of the integer's leading bits.
  const steps = isWideType(x.type) ? [24, 38, 52] : [24];
  const sticky = steps.reduce((so, from) => {
    const last = 2n ** BigInt(from - (from === 52 ? 12 : 10));
    const odd = b.select(b.eq(b.and(x, last - 1n), 0), x, b.or(b.and(x, -last), last));
    return b.select(b.le(2 ** from, b.unary("abs", nearest)), odd, so);
  }, x);
  return b.convert(sticky, "f32");
}

export function castElement(b: Builder, x: Expr, from: DType, to: DType): Expr {
  const type = machineTypeOf(to);
  if (to === "bool") return from === "bool" ? x : b.not(b.eq(x, 0));
  if (from === "bool") return b.select(x, 1, b.constant(0, type));
  if (!isFloat(to)) return isFloat(from) ? saturate(b, x, to) : b.convert(x, type);
  const exactInF32 = x.type === "f32" || bytesPerElement(from) <= 2;
  return isHalf(to) && !exactInF32 ? narrowToOdd(b, x) : b.convert(x, type);
}
