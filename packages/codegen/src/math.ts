// exp and log, written once for every backend. Each has a short path for ordinary inputs and a rare one for the
// rest. A lane's result never depends on its neighbours. The coefficients come from scripts/fit-polynomials.py.
import type { Builder } from "./builder.js";
import type { Expr, MachineType } from "./expr.js";

// (exp(r) - 1 - r) / r² for |r| <= ln(2) / 2
const EXP_F32 = [
  0.49999993447677, 0.16666520632128157, 0.04166838810094755, 0.008368716839774394, 0.0013814594676770096,
];
const EXP_HIGH = [
  0.5000000067682351, 0.1666666586864526, 0.04166629494753703, 0.00833349713377463, 0.001394465956183729,
  0.00019790312335447508,
];
const EXP_F64 = [
  0.5, 0.1666666666666667, 0.04166666666666667, 0.008333333333326136, 0.0013888888888883748,
  0.00019841269874820627, 2.4801587325547743e-5, 2.7557255400206422e-6, 2.75572736431103e-7,
  2.5105217004720745e-8, 2.0914686968086876e-9,
];
// (log(1 + f) - f) / f² for 1 + f between √½ and √2
const LOG_F32 = [
  -0.49999991606654237, 0.33333950214673763, -0.25001755232557765, 0.19962072418776408, -0.16570508756033078,
  0.14917971180290437, -0.14307517419864896, 0.08734845058311633,
];
// (2 atanh(s) - 2s) / s³, in powers of s²
const LOG_F64 = [
  0.666666666666667, 0.39999999999899444, 0.2857142862600327, 0.22222211130259878, 0.18182889455674947,
  0.15331710618210773, 0.14616585424888623,
];

interface Format {
  readonly bits: MachineType;
  readonly signedBits: MachineType;
  readonly fractionBits: number;
  readonly bias: number;
  /** ln(2) in two parts. The first has so few bits that its product with any exponent is exact. */
  readonly ln2: readonly [number, number];
  /** Within this, exp is a normal number. */
  readonly ordinaryExp: number;
  /** Beyond this, exp is 0 or Inf. */
  readonly saturatedExp: number;
}

const F32: Format = {
  bits: "u32",
  signedBits: "i32",
  fractionBits: 23,
  bias: 127,
  ln2: [45426 / 2 ** 16, 1.4286068203094173e-6],
  ordinaryExp: 87,
  saturatedExp: 105,
};
const F64: Format = {
  bits: "u64",
  signedBits: "i64",
  fractionBits: 52,
  bias: 1023,
  ln2: [2977044471 / 2 ** 32, 1.9082149292705877e-10],
  ordinaryExp: 708,
  saturatedExp: 746,
};

export const formatOf = ({ type }: Expr): Format => (type === "f64" ? F64 : F32);

/** Horner's rule in x², over pairs of terms: half as long a chain of dependent steps, for one more multiply. */
function polynomial(b: Builder, x: Expr, coefficients: readonly number[]): Expr {
  const pairs: Expr[] = [];
  for (let power = 0; power < coefficients.length; power += 2) {
    const [even, odd] = coefficients.slice(power, power + 2);
    pairs.push(odd === undefined ? b.constant(even, x.type) : b.mulAdd(x, odd, even));
  }
  return pairs.reduceRight((total, pair) => b.mulAdd(total, b.mul(x, x), pair));
}

/** Adding this to a float rounds it to a whole number, which then sits in the low bits. */
export const shifter = ({ fractionBits }: Format): number => 1.5 * 2 ** fractionBits;

/** exp(x) = near1 * 2^n, where `shifted` is n plus the shifter. */
function reduceExp(b: Builder, x: Expr, tail: readonly number[]): { near1: Expr; shifted: Expr } {
  const format = formatOf(x);
  const shifted = b.mulAdd(x, Math.LOG2E, shifter(format));
  const n = b.sub(shifted, shifter(format));
  const exact = b.mulAdd(n, -format.ln2[0], x);
  const r = b.mulAdd(n, -format.ln2[1], exact);
  const [square, curve] = [b.mul(r, r), polynomial(b, r, tail)];
  // For an error under one ULP, the rounding of r must not reach the linear term.
  const rest =
    tail === EXP_F64
      ? b.add(exact, b.mulAdd(square, curve, b.mul(n, -format.ln2[1])))
      : b.mulAdd(square, curve, r);
  return { near1: b.add(rest, 1), shifted };
}

/** x * 2^n, where the result is a normal number. */
function scaleNormal(b: Builder, x: Expr, shifted: Expr): Expr {
  const { bits, fractionBits } = formatOf(x);
  return b.bitcast(b.add(b.bitcast(x, bits), b.shl(b.bitcast(shifted, bits), fractionBits)), x.type);
}

/** x * 2^n, where the result may be subnormal or overflow. It first comes within 2^64 of that. */
function scaleExtreme(b: Builder, x: Expr, shifted: Expr, isSmall: Expr): Expr {
  const format = formatOf(x);
  const headroom = b.select(isSmall, -64, b.constant(64, x.type));
  const near = scaleNormal(b, x, b.sub(shifted, headroom));
  const power = scaleNormal(b, b.constant(1, x.type), b.add(headroom, shifter(format)));
  // A product that underflows is very slow. Adding the least that stays normal rounds alike, and leaves the same bits.
  const least = b.constant(2 ** (65 - format.bias), x.type);
  const underflows = b.lt(near, least);
  const subnormal = b.sub(b.bitcast(b.add(near, least), format.bits), b.bitcast(least, format.bits));
  return b.select(underflows, b.bitcast(subnormal, x.type), b.mul(b.select(underflows, least, near), power));
}

export function exp(b: Builder, x: Expr): Expr {
  const format = formatOf(x);
  const { near1, shifted } = reduceExp(b, x, format === F64 ? EXP_F64 : EXP_F32);
  const [size, isNegative] = [b.unary("abs", x), b.lt(x, 0)];
  const saturated = b.select(isNegative, 0, b.select(b.isNaN(x), x, b.constant(Infinity, x.type)));
  const extreme = b.select(
    b.lt(size, format.saturatedExp),
    scaleExtreme(b, near1, shifted, isNegative),
    saturated,
  );

  // The bits of a magnitude order as it does, with NaN above all, so one comparison finds both.
  const bitsOf = (value: Expr): Expr => b.bitcast(value, format.signedBits);
  const isExtreme = b.lt(bitsOf(b.constant(format.ordinaryExp, x.type)), bitsOf(size));
  return b.rare(isExtreme, extreme, scaleNormal(b, near1, shifted));
}

/** float32 exp by way of float64, so that nearly all of the error is the final rounding. */
export function expHigh(b: Builder, x: Expr): Expr {
  const limit = F32.saturatedExp;
  const clamped = b.select(b.lt(x, -limit), -limit, b.select(b.lt(limit, x), limit, x));
  const { near1, shifted } = reduceExp(b, b.convert(clamped, "f64"), EXP_HIGH);
  return b.select(b.isNaN(x), x, b.convert(scaleNormal(b, near1, shifted), "f32"));
}

/** The exponent of a positive normal x, less `prescale`, as a float. */
export function exponentOf(b: Builder, x: Expr, prescale = 0): Expr {
  const { bits, fractionBits, bias } = formatOf(x);
  const field = b.shr(b.bitcast(x, bits), fractionBits);
  if (x.type === "f32") return b.convert(b.sub(b.bitcast(field, "i32"), bias + prescale), "f32");
  // Most vector units cannot convert a 64-bit integer, so the field is dropped into the mantissa of 2^52.
  return b.sub(b.bitcast(b.or(field, BigInt(bias + 52) << 52n), "f64"), 2 ** 52 + bias + prescale);
}

/** log(x * 2^-prescale), for a positive normal x. */
export function logNormal(b: Builder, x: Expr, prescale: number, evaluate = polynomial): Expr {
  const { signedBits, fractionBits, bias, ln2 } = formatOf(x);
  // Measuring the exponent from √½ rather than from 1 leaves a mantissa between √½ and √2.
  const rootHalf =
    (BigInt(bias - 1) << BigInt(fractionBits)) + BigInt(Math.round((Math.SQRT2 - 1) * 2 ** fractionBits));
  const binade = 2 ** fractionBits;
  const field = b.and(b.sub(b.bitcast(x, signedBits), rootHalf), -binade);
  const f = b.sub(b.bitcast(b.sub(b.bitcast(x, signedBits), field), x.type), 1);

  if (x.type === "f32") {
    const near1 = b.mulAdd(b.mul(f, f), evaluate(b, f, LOG_F32), f);
    // The field converts exactly where it lies, and the constants make up for its scale.
    const scaled = b.convert(prescale ? b.sub(field, prescale * binade) : field, "f32");
    // Without FMA, a product that was rounded would let the result fall where the exponent steps up.
    const parts: readonly number[] = b.hasFma ? [Math.LN2] : ln2;
    return parts.reduceRight((total, part) => b.mulAdd(scaled, part / binade, total), near1);
  }
  const exponent = exponentOf(b, b.bitcast(b.add(field, bias * binade), x.type), prescale);
  // With s = f / (2 + f) and h = f² / 2, log(1 + f) = 2 atanh(s) = f - h + s (h + s² P(s²)).
  const s = b.arithmetic("div", f, b.add(f, 2));
  const [square, h] = [b.mul(s, s), b.mul(b.mul(f, 0.5), f)];
  const small = b.mulAdd(s, b.mulAdd(square, evaluate(b, square, LOG_F64), h), b.mul(exponent, ln2[1]));
  return b.mulAdd(exponent, ln2[0], b.sub(f, b.sub(h, small)));
}

/** One signed comparison, after sliding the bits of the positive normal numbers to the bottom of the range. */
export function isNotPositiveNormal(b: Builder, x: Expr): Expr {
  const { signedBits, fractionBits, bias } = formatOf(x);
  const lowest = x.type === "f64" ? -(2n ** 63n) : -(2n ** 31n);
  const binade = 1n << BigInt(fractionBits);
  return b.lt(lowest + BigInt(2 * bias) * binade - 1n, b.add(b.bitcast(x, signedBits), lowest - binade));
}

/** log(x), for an x that is not a positive normal number. */
function logSpecial(b: Builder, x: Expr): Expr {
  const { fractionBits, bias } = formatOf(x);
  const smallestNormal = 2 ** (1 - bias);
  const isSubnormal = b.and(b.lt(0, x), b.lt(x, smallestNormal));
  const notFinite = b.select(b.eq(x, 0), -Infinity, b.select(b.lt(x, 0), Number.NaN, x));
  // Zeros are common in distributions, so they do not pay for the subnormal path.
  return b.rare(isSubnormal, logNormal(b, b.mul(x, 2 ** fractionBits), fractionBits), notFinite);
}

export const log = (b: Builder, x: Expr): Expr =>
  b.rare(isNotPositiveNormal(b, x), logSpecial(b, x), logNormal(b, x, 0));

/**
 * The op's body, from a target's own log and test for zero. Where that log has a rare path, a NaN in `y` is looked for
 * only there.
 */
export function xlogy(b: Builder, x: Expr, y: Expr, logY = log(b, y), isZero = b.eq(x, 0)): Expr {
  const product = (factor: Expr, vanishes = b.and(isZero, b.eq(y, y))): Expr =>
    b.select(vanishes, 0, b.mul(x, factor));
  if (logY.op !== "rare") return product(logY);
  const [isSpecial, special, ordinary] = logY.args;
  return b.rare(isSpecial, product(special), product(ordinary, isZero));
}
