import { add, defineOp, div, log, lt, mul, sub, sum, type Tensor, where, xlogy } from "opfuse";

/** The coefficients of 1/z, 1/z³ and so on in Stirling's series. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];
/** From here up, those terms are enough for float64. */
const SHIFT = 8;

function stirling(z: Tensor): Tensor {
  const square = mul(z, z);
  const series = STIRLING.reduceRight<Tensor | number>((rest, term) => add(term, div(rest, square)), 0);
  return add(add(mul(sub(z, 0.5), sub(log(z), 1)), (Math.log(2 * Math.PI) - 1) / 2), div(series, z));
}

export const lgamma = defineOp({
  name: "lgamma",
  summary: "The logarithm of the gamma function, for `x` that is not negative.",
  operands: ["x"],
  promotion: "float",
  body(x) {
    // Γ(x) = Γ(x + n) / (x (x + 1) … (x + n - 1))
    let rising = x;
    for (let step = 1; step < SHIFT; step++) rising = mul(rising, add(x, step));
    const isSmall = lt(x, SHIFT);
    const value = sub(stirling(where(isSmall, add(x, SHIFT), x)), where(isSmall, log(rising), 0));
    return where(lt(x, 0), Number.NaN, value);
  },
});

/** Summed along the last axis. A rate of 0 is fine where the count is 0. */
export function poissonLogLikelihood(counts: Tensor, rates: Tensor): Tensor {
  return sum(sub(sub(xlogy(counts, rates), rates), lgamma(add(counts, 1))), -1);
}
