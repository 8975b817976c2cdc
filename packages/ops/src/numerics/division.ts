// Division with an exact remainder, on machines whose vectors divide only floats, and without a loop.
import type { Tensor } from "@opfuse/core";
import { isBig } from "@opfuse/core/internal";
import { abs, add, div, maximum, mul, sub } from "../builtin/elementwise/arithmetic.js";
import { ge, gt, logicalAnd, logicalNot, lt, where } from "../builtin/elementwise/logic.js";
import { defineBuiltin } from "../definitions/define-op.js";
import { converted } from "../definitions/structural.js";
import { exactProduct } from "./double-word.js";
import { formatOf } from "./format.js";
import { copysign, nearestWhole, powerOfTwo, rare } from "./intrinsics.js";
import { normalized, scaled } from "./scaling.js";
import { below } from "./whole.js";

/** The quotient of two uint32s or two uint64s, where the divisor is not 0. */
export const quotient = defineBuiltin(
  {
    name: "quotient",
    operands: ["a", "b"],
    body(a, b) {
      // Each float32 estimate falls a little short, even on a GPU, and takes 18 bits off what is left.
      const inverse = div(1 - 2 ** -19, converted(b, "float32"));
      const estimate = (rest: Tensor): Tensor => converted(mul(converted(rest, "float32"), inverse), a.dtype);
      let total = estimate(a);
      for (let more = isBig(a.dtype) ? 3 : 1; more > 0; more--)
        total = add(total, estimate(sub(a, mul(total, b))));
      return where(ge(sub(a, mul(total, b)), b), add(total, 1), total);
    },
  },
  { intrinsic: "quotient" },
);

/** x less a near multiple of y, exactly. The quotient must be well within the precision. */
function lessMultiple(x: Tensor, y: Tensor): Tensor {
  const [product, error] = exactProduct(nearestWhole(div(x, y)), y);
  return sub(sub(x, product), error);
}

/** For an x within a few times y, the residue from -y/2 to y/2. */
const centered = (x: Tensor, y: Tensor): Tensor => sub(x, mul(nearestWhole(div(x, y)), y));

/** The centered residue of `a * b`, for centered residues of the whole number `modulus`. */
function productModulo(a: Tensor, b: Tensor, modulus: Tensor): Tensor {
  const [product, productLow] = exactProduct(a, b);
  const [multiple, multipleLow] = exactProduct(nearestWhole(div(product, modulus)), modulus);
  return centered(add(centered(sub(product, multiple), modulus), sub(productLow, multipleLow)), modulus);
}

/** 2^n modulo a whole number of full precision, by squaring: the leading digits of n at once, then one at a time. */
function powerOfTwoModulo(n: Tensor, modulus: Tensor): Tensor {
  const { precision, maxExponent } = formatOf(n);
  let digit = 2 ** Math.ceil(Math.log2((2 * maxExponent + precision) / (2 * precision - 6)));
  const leading = below(mul(n, 1 / digit));
  let left: Tensor = sub(n, mul(leading, digit));
  let residue = centered(lessMultiple(powerOfTwo(leading), modulus), modulus);
  for (digit /= 2; digit >= 1; digit /= 2) {
    const [square, isSet] = [productModulo(residue, residue, modulus), ge(left, digit)];
    residue = where(isSet, centered(add(square, square), modulus), square);
    left = where(isSet, sub(left, digit), left);
  }
  return residue;
}

const notNegative = (residue: Tensor, modulus: Tensor): Tensor =>
  where(lt(residue, 0), add(residue, modulus), residue);

/** For any finite x >= y > 0. With whole mantissas, x mod y is (mx * 2^(ex - ey) mod my) * 2^ey. */
function remainderOfAny(x: Tensor, y: Tensor): Tensor {
  const places = formatOf(x).precision - 1;
  const [top, bottom] = [normalized(x), normalized(y)];
  const [dividend, modulus] = [top, bottom].map(({ mantissa }) => mul(mantissa, 2 ** places));
  const power = powerOfTwoModulo(maximum(sub(top.exponent, bottom.exponent), 0), modulus);
  const residue = productModulo(centered(dividend, modulus), power, modulus);
  return scaled(notNegative(residue, modulus), sub(bottom.exponent, places));
}

/** C's `fmod`, and JavaScript's `%`: exact, with the sign of `a`. */
export function truncatedRemainder(a: Tensor, b: Tensor): Tensor {
  const { precision, maxExponent } = formatOf(a);
  const [x, y] = [abs(a), abs(b)];
  const moderate = 2 ** ((maxExponent + 1) / 2);
  const isOrdinary = logicalAnd(
    lt(x, mul(y, 2 ** (precision - 4))),
    logicalAnd(gt(y, 1 / moderate), lt(y, moderate)),
  );
  const isDefined = logicalAnd(lt(x, Infinity), gt(y, 0));
  // Gaps in the data do not pay for the long way.
  const isUnusual = logicalNot(isOrdinary);
  const special = rare(logicalAnd(isUnusual, isDefined), remainderOfAny(x, y), Number.NaN);
  const remainder = rare(isUnusual, special, notNegative(lessMultiple(x, y), y));
  return where(lt(x, y), a, copysign(remainder, a));
}
