import {
  add,
  arange,
  cummax,
  cummin,
  div,
  eq,
  minimum,
  mul,
  scatter,
  sort,
  sub,
  sum,
  type Tensor,
} from "opfuse";

/** Adjusts the p-values along the last axis in ascending order, and puts them back. A NaN is no test, and stays. */
function inAscendingOrder(
  p: Tensor,
  adjust: (sorted: Tensor, rank: Tensor, tests: Tensor) => Tensor,
): Tensor {
  const { values, indices } = sort(p, -1);
  const rank = add(arange(p.shape[p.shape.length - 1]), 1);
  const tests = sum(eq(p, p), -1, { keepDims: true, dtype: "int32" });
  return scatter(p, -1, indices, minimum(adjust(values, rank, tests), 1));
}

/** Holm's adjustment, which bounds the chance of any false discovery. */
export function holm(p: Tensor): Tensor {
  return inAscendingOrder(
    p,
    (sorted, rank, tests) => cummax(mul(sorted, add(sub(tests, rank), 1)), -1).values,
  );
}

/** Benjamini and Hochberg's adjustment, which bounds the expected share of false discoveries. */
export function benjaminiHochberg(p: Tensor): Tensor {
  const fromTheTop = { reverse: true, skipNaN: true };
  return inAscendingOrder(
    p,
    (sorted, rank, tests) => cummin(div(mul(sorted, tests), rank), -1, fromTheTop).values,
  );
}
