import {
  clamp,
  div,
  type Executor,
  grad,
  logSoftmax,
  mul,
  sub,
  sum,
  type Tensor,
  tensor,
  xlogy,
} from "opfuse";

/** The temperature that brings `softmax(logits / temperature)` closest to `target`. Both are [rows, classes]. */
export async function fitTemperature(executor: Executor, logits: Tensor, target: Tensor): Promise<number> {
  // The divergence is convex in the inverse temperature, so Newton's method suits it.
  const improve = executor.compile((inverse: Tensor) => {
    const divergence = sum(sub(xlogy(target, target), mul(target, logSoftmax(mul(logits, inverse), 1))));
    const slope = grad(divergence, inverse);
    return clamp(sub(inverse, div(slope, grad(slope, inverse))), mul(inverse, 0.5), mul(inverse, 2));
  });
  let inverse = tensor(1, { dtype: logits.dtype });
  for (let step = 0; step < 20; step++) inverse = await improve(inverse);
  return 1 / Number(inverse.item());
}
