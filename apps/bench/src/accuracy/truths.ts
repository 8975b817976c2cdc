// Each function's true value, to about 100 bits, from its textbook series.
import {
  binadeOf,
  type Exact,
  exactly,
  inUnitsOf,
  minus,
  over,
  plus,
  type Real,
  roughly,
  series,
  times,
  timesTwoTo,
} from "./exact.js";

/** An angle as large as a double can be is reduced in fixed point, with this many binary places. */
const PLACES = 1400;

function arccotangent(n: bigint): bigint {
  let total = 0n;
  for (let power = (1n << BigInt(PLACES)) / n, odd = 1n; power !== 0n; power /= -n * n, odd += 2n)
    total += power / odd;
  return total;
}

/** By Machin's formula. */
const PI: Exact = { mantissa: 16n * arccotangent(5n) - 4n * arccotangent(239n), exponent: -PLACES };

/** atanh(s) for a sign of 1, and atan(s) for -1. */
function oddPowers(s: Exact, sign: number): Exact {
  const ratio = times(s, s, sign);
  return series(
    s,
    () => ratio,
    (n) => 2 * n + 1,
  );
}

const logNearOne = (x: Real): Exact => times(2, oddPowers(over(minus(x, 1), plus(x, 1)), 1));
const LN2 = logNearOne(2);

export function log(x: Real): Exact {
  const n = binadeOf(times(x, Math.SQRT2));
  return plus(times(n, LN2), logNearOne(timesTwoTo(exactly(x), -n)));
}

export function exp(x: Real): Exact {
  const n = Math.round(roughly(exactly(x)) / Math.LN2);
  const r = minus(x, times(n, LN2));
  return timesTwoTo(
    series(1, (k) => over(r, k)),
    n,
  );
}

export const pow = (x: Real, y: Real): Exact => exp(times(y, log(x)));

export const expm1 = (x: number): Exact =>
  Math.abs(x) < 1 ? series(x, (k) => over(x, k + 1)) : minus(exp(x), 1);

export const log1p = (x: number): Exact =>
  Math.abs(x) < 0.25 ? times(2, oddPowers(over(x, plus(x, 2)), 1)) : log(plus(x, 1));

export const sigmoid = (x: number): Exact => over(1, plus(1, exp(-x)));

export const tanh = (x: number): Exact => over(expm1(2 * x), plus(expm1(2 * x), 2));

/** The sine of x plus so many quarter turns. */
export function sin(x: Real, quarters = 0n): Exact {
  const angle = inUnitsOf(exactly(x), -PLACES) + (quarters * PI.mantissa) / 2n;
  const halves = (2n * angle + (angle < 0 ? -PI.mantissa : PI.mantissa)) / (2n * PI.mantissa);
  const r = times({ mantissa: angle - halves * PI.mantissa, exponent: -PLACES }, halves % 2n ? -1 : 1);
  return series(r, (n) => over(times(r, r), -2 * n * (2 * n + 1)));
}

export const cos = (x: Real): Exact => sin(x, 1n);

/** The double's angle, corrected by that of the point turned back through it. */
export function atan2(y: number, x: number): Exact {
  const guess = Math.atan2(y, x);
  const [s, c] = [sin(guess), cos(guess)];
  return plus(guess, over(minus(times(y, c), times(x, s)), plus(times(x, c), times(y, s))));
}

const ROOT_PI = pow(PI, 0.5);
export const ROOT_TWO = pow(2, 0.5);

const erfSlope = (x: Real): Exact => over(times(2, exp(times(x, x, -1))), ROOT_PI);

export const erf = (x: Real): Exact =>
  times(
    erfSlope(x),
    series(x, (n) => over(times(x, x, 2), 2 * n + 1)),
  );

export function erfc(x: Real): Exact {
  if (roughly(exactly(x)) < 4) return minus(1, erf(x));
  let fraction = exactly(x);
  for (let n = 80; n > 0; n--) fraction = plus(x, over(n / 2, fraction));
  return over(erfSlope(x), times(2, fraction));
}

/** Newton's method, from a start that it then has no need of. */
export function erfinv(x: Real, start: number): Exact {
  const step = (y: Exact): Exact => plus(y, over(minus(x, erf(y)), erfSlope(y)));
  return step(step(exactly(start)));
}

/** The normal quantile of a 64-bit fraction, given as two words, plus half of its last place. */
export function normalQuantile([high, low]: number[], start: number): Exact {
  const x = minus(timesTwoTo(plus(high * 2 ** 32, low + 0.5), -63), 1);
  return times(ROOT_TWO, erfinv(x, start / Math.SQRT2));
}

/** The numerators and denominators of Stirling's series. */
const STIRLING = [
  [1, 12],
  [-1, 360],
  [1, 1260],
  [-1, 1680],
  [1, 1188],
  [-691, 360360],
  [1, 156],
  [-3617, 122400],
];

export function lgamma(x: number): Exact {
  if (x < 0) {
    const sine = sin(times(PI, Math.abs(x - Math.round(x))));
    return minus(log(over(PI, times(-x, sine))), lgamma(-x));
  }
  let [raised, product] = [exactly(x), exactly(1)];
  for (; roughly(raised) < 100; raised = plus(raised, 1)) product = times(product, raised);
  const correction = STIRLING.reduceRight(
    (total, [top, bottom]) => plus(over(top, bottom), over(total, times(raised, raised))),
    exactly(0),
  );
  const leading = minus(times(minus(raised, 0.5), log(raised)), raised);
  return plus(plus(leading, over(correction, raised)), log(over(times(ROOT_TWO, ROOT_PI), product)));
}
