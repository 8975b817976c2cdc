import { add, arange, cummax, cummin, div, minimum, mul, sub, type Tensor } from "opfuse";

/** Holm's adjustment of a vector of ascending p-values. */
export function holm(p: Tensor): Tensor {
  const [n] = p.shape;
  return minimum(cummax(mul(p, sub(n, arange(n))), 0).values, 1);
}

/** Benjamini and Hochberg's adjustment of a vector of ascending p-values. */
export function benjaminiHochberg(p: Tensor): Tensor {
  const [n] = p.shape;
  const rank = add(arange(n), 1);
  return cummin(div(mul(p, n), rank), 0, { reverse: true }).values;
}
