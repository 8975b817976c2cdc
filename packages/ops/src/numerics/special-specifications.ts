// erf and its kin in doubles, for the reference backend. They use series, a continued fraction and Newton's method,
// and so share no fitted coefficient with the ops' bodies.

const SLOPE_AT_ZERO = 2 / Math.sqrt(Math.PI);

export function erfOf(x: number): number {
  if (Math.abs(x) >= 1) return Math.sign(x) * (1 - erfcOf(Math.abs(x)));
  let series = 0;
  for (let n = 20; n > 0; n--) series = (-(x * x) / n) * (1 / (2 * n + 1) + series);
  return SLOPE_AT_ZERO * (x * (1 + series));
}

/** erfc(x) exp(x²), for x from 1/2. */
function scaledErfcOf(x: number): number {
  let fraction = x;
  for (let n = Math.ceil(16 + 240 / (x * x)); n > 0; n--) fraction = x + n / 2 / fraction;
  return SLOPE_AT_ZERO / 2 / fraction;
}

/** factor * exp(-rate * x²), for a rate that is a power of two. Rounding x² would cost as many ULP. */
function damped(factor: number, rate: number, x: number): number {
  // The square of a float32 is exact.
  const leading = Math.fround(x);
  return factor * Math.exp(rate * (leading - x) * (leading + x)) * Math.exp(-rate * leading * leading);
}

export function erfcOf(x: number): number {
  if (!(x >= 0.5)) return 1 - erfOf(x);
  return x > 28 ? 0 : damped(scaledErfcOf(x), 1, x);
}

export function geluOf(x: number): number {
  if (!(x <= -Math.SQRT1_2)) return x * (erfcOf(-x * Math.SQRT1_2) / 2);
  return x < -39 ? -0 : damped((x / 2) * scaledErfcOf(-x * Math.SQRT1_2), 0.5, x);
}

/** `complement` is 1 - |x|, which a caller may know more precisely than x. */
export function erfinvOf(x: number, complement = 1 - Math.abs(x)): number {
  if (!(complement > 0)) return complement === 0 ? x * Infinity : Number.NaN;
  const slope = (y: number): number => SLOPE_AT_ZERO * Math.exp(-y * y);
  const inTail = complement < 0.16;
  // In the tail it is the logarithm of erfc that is nearly straight.
  const step = inTail
    ? (y: number, tail = erfcOf(y)): number => (Math.log(tail / complement) * tail) / slope(y)
    : (y: number): number => (Math.abs(x) - erfOf(y)) / slope(y);
  let y = inTail ? Math.sqrt(-Math.log(complement)) : Math.abs(x) / SLOPE_AT_ZERO;
  for (let change = Infinity; Math.abs(change) > 1e-9 * y + Number.MIN_VALUE; y += change) change = step(y);
  return Math.sign(x) * y;
}

/** ζ(k) - 1, by the Euler-Maclaurin formula. */
function zetaTail(k: number): number {
  const end = 200;
  let sum = end ** -k * (end / (k - 1) + 1 / 2 + k / (12 * end) - (k * (k + 1) * (k + 2)) / (720 * end ** 3));
  for (let n = end - 1; n >= 2; n--) sum += n ** -k;
  return sum;
}

const ONE_LESS_EULER_GAMMA = 0.42278433509846713;
const ZETA_TERMS = Array.from({ length: 30 }, (_, index) => zetaTail(index + 2) / (index + 2));

/** lgamma(2 + z), for |z| up to 1/2. */
const lgammaNearTwo = (z: number): number =>
  z * (ONE_LESS_EULER_GAMMA + z * ZETA_TERMS.reduceRight((total, term) => term - z * total));

export function lgammaOf(x: number): number {
  if (Math.abs(x) === Infinity || (x <= 0 && Number.isInteger(x))) return Infinity;
  if (Math.abs(x) < 0.5) return lgammaNearTwo(x) - Math.log1p(x) - Math.log(Math.abs(x));
  if (x < 0) return -Math.log(Math.abs(x * Math.sin(Math.PI * (x - Math.round(x)))) / Math.PI) - lgammaOf(-x);
  if (x < 1.5) return lgammaNearTwo(x - 1) - Math.log(x);
  if (x > 100) {
    const correction = (1 / 12 - (1 / 360 - 1 / (1260 * x * x)) / (x * x)) / x;
    return (x - 0.5) * (Math.log(x) - 1) + (Math.log(2 * Math.PI) / 2 - 0.5 + correction);
  }
  let [product, lowered] = [1, x];
  while (lowered > 2.5) product *= --lowered;
  return lgammaNearTwo(lowered - 2) + Math.log(product);
}
