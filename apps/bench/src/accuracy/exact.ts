// exp and log of a double to about 200 bits, in integer arithmetic, to judge float64 results by.

const BITS = 256n;
const ONE = 1n << BITS;

/** `mantissa * 2^exponent` */
export interface Exact {
  readonly mantissa: bigint;
  readonly exponent: number;
}

function exactly(x: number): Exact {
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const field = Number(bits >> 52n);
  const magnitude = BigInt.asUintN(52, bits) | (field > 0 ? 1n << 52n : 0n);
  return { mantissa: x < 0 ? -magnitude : magnitude, exponent: Math.max(field, 1) - 1075 };
}

const inUnitsOf = ({ mantissa, exponent }: Exact, unit: number): bigint =>
  mantissa << BigInt(exponent - unit);

/** log(m) = 2 atanh((m - 1) / (m + 1)), in fixed point, for m from 1 to 2. */
function logNearOne(m: bigint): bigint {
  const s = ((m - ONE) << BITS) / (m + ONE);
  const square = (s * s) >> BITS;
  let total = 0n;
  for (let power = s, divisor = 1n; power > 1n << 50n; power = (power * square) >> BITS, divisor += 2n)
    total += power / divisor;
  return 2n * total;
}

const LN2 = logNearOne(2n * ONE);

export function exactLog(x: number): Exact {
  const { mantissa, exponent } = exactly(x);
  const top = mantissa.toString(2).length - 1;
  const fixed = logNearOne(mantissa << (BITS - BigInt(top))) + BigInt(exponent + top) * LN2;
  return { mantissa: fixed, exponent: -Number(BITS) };
}

export function exactExp(x: number): Exact {
  const n = Math.round(x / Math.LN2);
  const r = inUnitsOf(exactly(x), -Number(BITS)) - BigInt(n) * LN2;
  let total = 0n;
  for (let term = ONE, k = 1n; term !== 0n; term = (term * r) / (k++ << BITS)) total += term;
  return { mantissa: total, exponent: n - Number(BITS) };
}

export function float64Ulps(got: number, wanted: Exact): number {
  if (!Number.isFinite(got)) return Infinity;
  const leading = wanted.exponent + wanted.mantissa.toString(2).replace("-", "").length - 1;
  const fine = Math.max(leading - 52, -1074) - 20;
  return Math.abs(Number(inUnitsOf(exactly(got), fine) - inUnitsOf(wanted, fine))) / 2 ** 20;
}
