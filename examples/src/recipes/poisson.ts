import { add, defineOp, lgamma as logAbsGamma, lt, sub, sum, type Tensor, where, xlogy } from "opfuse";

export const lgamma = defineOp({
  name: "lgamma",
  summary: "The logarithm of the gamma function, and NaN for a negative `x`, which no count gives.",
  operands: ["x"],
  promotion: "float",
  body: (x) => where(lt(x, 0), Number.NaN, logAbsGamma(x)),
});

/** Summed along the last axis. A rate of 0 is fine where the count is 0. */
export function poissonLogLikelihood(counts: Tensor, rates: Tensor): Tensor {
  return sum(sub(sub(xlogy(counts, rates), rates), lgamma(add(counts, 1))), -1);
}
