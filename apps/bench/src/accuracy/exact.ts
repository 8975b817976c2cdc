// Binary floating point with far more digits than a double, in integer arithmetic, to judge float64 results by.

const DIGITS = 192;

/** `mantissa * 2^exponent` */
export interface Exact {
  readonly mantissa: bigint;
  readonly exponent: number;
}

export type Real = Exact | number;

export function exactly(x: Real): Exact {
  if (typeof x !== "number") return x;
  if (Number.isSafeInteger(x)) return { mantissa: BigInt(x), exponent: 0 };
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const field = Number(bits >> 52n);
  const magnitude = BigInt.asUintN(52, bits) | (field > 0 ? 1n << 52n : 0n);
  return { mantissa: x < 0 ? -magnitude : magnitude, exponent: Math.max(field, 1) - 1075 };
}

function bitLength(integer: bigint): number {
  const hex = (integer < 0 ? -integer : integer).toString(16);
  return 4 * hex.length + 28 - Math.clz32(Number.parseInt(hex[0], 16));
}

/** The n that puts |x| in [2^n, 2^(n + 1)). */
export const binadeOf = ({ mantissa, exponent }: Exact): number =>
  mantissa === 0n ? -Infinity : exponent + bitLength(mantissa) - 1;

export const inUnitsOf = ({ mantissa, exponent }: Exact, unit: number): bigint =>
  mantissa << BigInt(exponent - unit);

function trimmed(mantissa: bigint, exponent: number): Exact {
  const excess = Math.max(bitLength(mantissa) - DIGITS, 0);
  return { mantissa: mantissa >> BigInt(excess), exponent: exponent + excess };
}

export function plus(first: Real, second: Real): Exact {
  const [a, b] = [exactly(first), exactly(second)];
  const unit = Math.min(a.exponent, b.exponent);
  return trimmed(inUnitsOf(a, unit) + inUnitsOf(b, unit), unit);
}

export const times = (...factors: Real[]): Exact =>
  factors.map(exactly).reduce((a, b) => trimmed(a.mantissa * b.mantissa, a.exponent + b.exponent));

export const minus = (a: Real, b: Real): Exact => plus(a, times(b, -1));

export function over(top: Real, bottom: Real): Exact {
  const [a, b] = [exactly(top), exactly(bottom)];
  return trimmed((a.mantissa << BigInt(2 * DIGITS)) / b.mantissa, a.exponent - b.exponent - 2 * DIGITS);
}

export const timesTwoTo = ({ mantissa, exponent }: Exact, n: number): Exact => ({
  mantissa,
  exponent: exponent + n,
});

/** Near enough to choose a method by, or to measure an error with. */
export function roughly(x: Exact): number {
  const binade = binadeOf(x);
  return binade === -Infinity ? 0 : (Number(inUnitsOf(x, binade - 60)) / 2 ** 60) * 2 ** binade;
}

/** The sum of `term(n) / divisor(n)` from n = 0, where each term is the one before times `ratio(n)`. */
export function series(first: Real, ratio: (n: number) => Real, divisor = (_: number): number => 1): Exact {
  let [term, total] = [exactly(first), exactly(first)];
  for (let n = 1; binadeOf(term) > binadeOf(total) - 140; n++) {
    term = times(term, ratio(n));
    total = plus(total, over(term, divisor(n)));
  }
  return total;
}

/** The error in ULP of a float64, where a ULP is measured at no smaller magnitude than `floor`. */
export function float64Ulps(got: number, wanted: Exact, floor: number): number {
  if (binadeOf(wanted) > 1023 || !Number.isFinite(got)) return got === roughly(wanted) ? 0 : Infinity;
  const binade = Math.max(binadeOf(wanted), binadeOf(exactly(floor)), -1022);
  return Math.abs(roughly(timesTwoTo(minus(got, wanted), 52 - binade)));
}
