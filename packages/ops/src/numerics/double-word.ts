// Numbers as the sum of two floats, for steps that need more precision than their result has. float32 cannot borrow
// float64 for that, since WebGPU has none, and float64 has nothing to borrow.
import type { Tensor } from "@opfuse/core";
import { abs, add, div, mul, sub } from "../builtin/elementwise/arithmetic.js";
import { clamp } from "../builtin/elementwise/clamp.js";
import { gt, lt, where } from "../builtin/elementwise/logic.js";
import { byFormat, constantLike, formatOf } from "./format.js";
import { mulAdd, nearestWhole, powerOfTwo, productError, rare } from "./intrinsics.js";
import { factorial, polynomial, truncated } from "./polynomial.js";
import { normalized, scaled } from "./scaling.js";

export type DoubleWord = readonly [high: Tensor, low: Tensor];

/** `a + b` exactly, if `a` is zero or has the greater exponent. */
export function orderedSum(a: Tensor, b: Tensor): DoubleWord {
  const high = add(a, b);
  return [high, add(sub(a, high), b)];
}

export const exactProduct = (a: Tensor, b: Tensor): DoubleWord => [mul(a, b), productError(a, b)];

export function timesFloat([high, low]: DoubleWord, factor: Tensor): DoubleWord {
  const [product, error] = exactProduct(high, factor);
  return [product, mulAdd(low, factor, error)];
}

/** The product with a constant, which is given as its nearest double and the rest. */
export function timesConstant(x: DoubleWord, nearest: number, rest: number): DoubleWord {
  const leading = byFormat(x[0], Math.fround(nearest), nearest);
  const [product, low] = timesFloat(x, constantLike(x[0], leading));
  return [product, mulAdd(x[0], nearest - leading + rest, low)];
}

/** ln(2) in two parts. The first has so few bits that its product with any exponent is exact. */
const ln2For = (x: Tensor): number[] =>
  byFormat(x, [45426 / 2 ** 16, 1.4286068203094173e-6], [2977044471 / 2 ** 32, 1.9082149292705877e-10]);

const ATANH_TAIL = truncated(5, 11, (power) => 2 / (2 * power + 5));

/** The logarithm of a positive finite x, with about ten bits more than its dtype has. */
export function preciseLog(x: Tensor): DoubleWord {
  const { mantissa, exponent } = normalized(x);
  const isLarge = gt(mantissa, Math.SQRT2);
  const n = where(isLarge, add(exponent, 1), exponent);
  const f = sub(where(isLarge, mul(mantissa, 0.5), mantissa), 1);

  // log(1 + f) = 2 atanh(s) = 2s + 2s³/3 + s⁵ P(s²), where s = f / (2 + f).
  const divisor = orderedSum(constantLike(x, 2), f);
  const inverse = div(1, divisor[0]);
  const s = mul(f, inverse);
  const [back, backLow] = timesFloat(divisor, s);
  const sLow = mul(sub(sub(f, back), backLow), inverse);
  const [z, zLow] = exactProduct(s, s);
  const cube = timesFloat([z, zLow], s);
  const [cubic, cubicLow] = timesConstant(cube, 2 / 3, 2 ** -53 / 3);

  const [ln2, ln2Low] = ln2For(x);
  const [linear, linearLow] = orderedSum(mul(n, ln2), add(s, s));
  const [total, totalLow] = orderedSum(linear, cubic);
  const slope = mulAdd(z, mulAdd(z, 2, 2), 2);
  const small = mulAdd(n, ln2Low, mulAdd(sLow, slope, add(add(linearLow, totalLow), cubicLow)));
  return orderedSum(total, mulAdd(mul(cube[0], z), polynomial(z, ATANH_TAIL), small));
}

const EXP_TAIL = truncated(6, 12, (power) => 1 / factorial(power + 2));

/** exp(high + low) = near1 * 2^n */
function reduceExp([high, low]: DoubleWord): { near1: Tensor; n: Tensor } {
  const [ln2, ln2Low] = ln2For(high);
  const n = nearestWhole(mul(high, Math.LOG2E));
  const [exact, small] = [mulAdd(n, -ln2, high), mulAdd(n, -ln2Low, low)];
  const r = add(exact, small);
  const [linear, linearLow] = orderedSum(constantLike(high, 1), exact);
  return { near1: add(linear, mulAdd(mul(r, r), polynomial(r, EXP_TAIL), add(linearLow, small))), n };
}

/** The exponential, within one ULP on every backend. Where it is 0 or Inf, `low` may be anything. */
export function preciseExp([high, low]: DoubleWord): Tensor {
  const { precision, maxExponent } = formatOf(high);
  const [ordinary, saturated] = [(maxExponent - 2) * Math.LN2, (maxExponent + precision + 1) * Math.LN2];
  const { near1, n } = reduceExp([high, low]);
  // A product that underflows is very slow, so what comes to 0 starts as 0.
  const extreme = where(lt(abs(high), saturated), near1, where(lt(high, 0), 0, constantLike(high, 1)));
  const exponent = nearestWhole(mul(clamp(high, -saturated, saturated), Math.LOG2E));
  // A NaN comes through `near1`.
  return rare(gt(abs(high), ordinary), scaled(extreme, exponent), mul(near1, powerOfTwo(n)));
}
