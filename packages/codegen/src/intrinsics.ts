// The ops that are no primitives, but that machine instructions do better than a body can.
import type { Application, Intrinsic } from "@opfuse/core/internal";
import type { Builder } from "./builder.js";
import { type Expr, isWideType } from "./expr.js";
import { exponentOf, formatOf, shifter, xlogy } from "./math.js";
import type { Target } from "./sweep.js";

/** An op as an expression, or undefined to compute it through its body. */
export type Rule = (
  b: Builder,
  args: readonly Expr[],
  application: Application,
  target: Target,
) => Expr | undefined;

/** The bits of x under `mask`, and those of y elsewhere. */
function mergeBits(b: Builder, mask: bigint, x: Expr, y: Expr): Expr {
  const [xBits, yBits] = [x, y].map((each) => b.bitcast(each, formatOf(x).bits));
  return b.bitcast(b.or(b.and(xBits, mask), b.and(yBits, ~mask)), x.type);
}

/** A shift by each binary digit of `amount` in turn. An amount outside the width shifts every bit out. */
function shift(b: Builder, op: "shl" | "shr", x: Expr, amount: Expr): Expr {
  const width = isWideType(x.type) ? 64 : 32;
  if (amount.op === "constant" && amount.value > 0 && amount.value < width)
    return b[op](x, Number(amount.value));
  let shifted = x;
  for (let by = 1; by < width; by *= 2)
    shifted = b.select(b.eq(b.and(amount, by), 0), shifted, b[op](shifted, by));
  return b.select(b.eq(b.and(amount, -width), 0), shifted, b[op](b[op](x, width - 1), 1));
}

export const INTRINSICS: Partial<Record<Intrinsic, Rule>> = {
  xlogy: (b, [x, y]) => xlogy(b, x, y),
  mulAdd: (b, [x, y, z]) => b.mulAdd(x, y, z),
  productError: (b, [x, y]) => (b.hasFma ? b.mulAdd(x, y, b.unary("neg", b.mul(x, y))) : undefined),
  rare: (b, [condition, x, y]) => b.rare(condition, x, y),
  copysign: (b, [x, y]) => mergeBits(b, x.type === "f64" ? 1n << 63n : 1n << 31n, y, x),
  powerOfTwo(b, [n]) {
    const format = formatOf(n);
    const field = b.bitcast(b.add(n, shifter(format) + format.bias), format.bits);
    return b.bitcast(b.shl(field, format.fractionBits), n.type);
  },
  exponentOf: (b, [x]) => exponentOf(b, x),
  mantissaOf: (b, [x]) => mergeBits(b, BigInt(2 ** formatOf(x).fractionBits - 1), x, b.constant(1, x.type)),
  // A double's quotient of two 32-bit integers never rounds up to the next whole number.
  quotient: (b, [x, y], _, { float64 }) =>
    float64 && x.type === "u32"
      ? b.convert(b.arithmetic("div", b.convert(x, "f64"), b.convert(y, "f64")), "u32")
      : undefined,
  bitwiseAnd: (b, [x, y]) => b.and(x, y),
  bitwiseOr: (b, [x, y]) => b.or(x, y),
  bitwiseXor: (b, [x, y]) => b.xor(x, y),
  bitwiseLeftShift: (b, [x, amount]) => shift(b, "shl", x, amount),
  bitwiseRightShift: (b, [x, amount]) => shift(b, "shr", x, amount),
};
