// A wide vector can take the divider five times as long as a product and two fused multiply-adds take. With the
// reciprocal at hand, those give the very same bits, so long as nothing overflows or underflows (Brisebarre, Muller and
// Raina, "Accelerating Correctly Rounded Floating-Point Division when the Divisor Is Known in Advance", 2004).
import type { Machine } from "./code.js";
import { typeOf, type Vector, type Vectors } from "./vectors.js";

/** Within these magnitudes and their reciprocals, the quotient is normal and its residue loses no bit. */
const LARGEST = {
  f32: { dividend: 2 ** 90, divisor: 2 ** 30 },
  f64: { dividend: 2 ** 800, divisor: 2 ** 200 },
};

const gainsByReciprocals = ({ fma, vectorBytes, dividesQuickly }: Machine): boolean =>
  fma && vectorBytes >= 32 && !dividesQuickly;

/** The printers move all that depends on the divisor alone out of the loop. */
export function divideByInvariant(vectors: Vectors, dividend: Vector, divisor: Vector): Vector {
  if (!gainsByReciprocals(vectors.machine)) return vectors.apply("div", dividend, divisor);
  const type = typeOf(dividend) as keyof typeof LARGEST;
  const constant = (value: number): Vector => vectors.constant(type, value);
  // A printer folds each `not` into its comparison.
  const liesOutside = (x: Vector, least: Vector, most: number): Vector => {
    const size = vectors.abs(x);
    return vectors.bitwise(
      "or",
      vectors.not(vectors.compare("le", least, size)),
      vectors.not(vectors.compare("le", size, constant(most))),
    );
  };
  const largest = LARGEST[type];
  const isUnsuited = liesOutside(divisor, constant(1 / largest.divisor), largest.divisor);
  const least = vectors.select(isUnsuited, constant(Infinity), constant(1 / largest.dividend));

  const reciprocal = vectors.apply("div", constant(1), divisor);
  const estimate = vectors.apply("mul", dividend, reciprocal);
  const residue = vectors.apply("fma", estimate, vectors.neg(divisor), dividend);
  const quotient = vectors.variable(vectors.apply("fma", residue, reciprocal, estimate));
  vectors.code.seldom(vectors.any(liesOutside(dividend, least, largest.dividend)), () =>
    vectors.assign(quotient, vectors.apply("div", dividend, divisor)),
  );
  return quotient;
}
