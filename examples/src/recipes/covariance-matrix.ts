import { cast, div, eq, gt, matmul, mean, mul, sub, type Tensor, transpose, where } from "opfuse";

const columnProducts = (a: Tensor, b: Tensor): Tensor => matmul(transpose(a, 0, 1), b);

/** The sample covariance of each pair of columns of `x`, which is [days, assets]. */
export function covarianceMatrix(x: Tensor): Tensor {
  const centred = sub(x, mean(x, 0));
  return div(columnProducts(centred, centred), x.shape[0] - 1);
}

/** The same with gaps. As in pandas, each pair has the days on which both have a value. */
export function pairwiseCovarianceMatrix(x: Tensor): Tensor {
  const present = cast(eq(x, x), x.dtype);
  const centred = where(eq(x, x), sub(x, mean(x, 0, { skipNaN: true })), 0);
  const [days, sums] = [columnProducts(present, present), columnProducts(centred, present)];
  const squares = sub(columnProducts(centred, centred), div(mul(sums, transpose(sums, 0, 1)), days));
  return where(gt(days, 1), div(squares, sub(days, 1)), Number.NaN);
}
