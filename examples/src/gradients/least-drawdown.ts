import {
  add,
  amin,
  cummax,
  cumprod,
  div,
  type Executor,
  full,
  matmul,
  maximum,
  softmax,
  sub,
  type Tensor,
} from "opfuse";
import { adam } from "./adam.js";

/** The long-only weights, restored daily, whose worst fall is smallest. `returns` is [days, assets]. */
export async function leastDrawdown(executor: Executor, returns: Tensor) {
  function depthAt(scores: Tensor): Tensor {
    const wealth = cumprod(add(matmul(returns, softmax(scores, 0)), 1), 0);
    return sub(1, amin(div(wealth, maximum(cummax(wealth, 0).values, 1))));
  }
  const best = await adam(executor, depthAt, full([returns.shape[1]], 0, { dtype: returns.dtype }), 2000);
  return executor.evaluate({ weights: softmax(best, 0), depth: depthAt(best) });
}
