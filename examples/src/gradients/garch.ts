import {
  add,
  arange,
  div,
  type Executor,
  eq,
  exp,
  linearRecurrence,
  log,
  mean,
  mul,
  select,
  shift,
  sigmoid,
  sub,
  type Tensor,
  tensor,
  where,
} from "opfuse";
import { adam } from "./adam.js";

/** Fits variance[t] = omega + alpha * returns[t - 1]² + beta * variance[t - 1] to a vector of centred returns. */
export async function fitGarch(executor: Executor, returns: Tensor) {
  const squares = mul(returns, returns);
  const level = mean(squares);
  /** Any three numbers give positive parameters, with alpha + beta under 1. */
  function parametersAt(point: Tensor) {
    const [scale, memory, share] = [0, 1, 2].map((index) => select(point, 0, index));
    const omega = mul(mul(level, exp(scale)), sub(1, sigmoid(memory)));
    const alpha = mul(sigmoid(memory), sigmoid(share));
    return { omega, alpha, beta: sub(sigmoid(memory), alpha) };
  }
  function negativeLogLikelihood(point: Tensor): Tensor {
    const { omega, alpha, beta } = parametersAt(point);
    const news = where(eq(arange(returns.shape[0]), 0), level, add(omega, mul(alpha, shift(squares, 0, 1))));
    const variance = linearRecurrence(beta, news, 0);
    return mul(mean(add(log(variance), div(squares, variance))), 0.5);
  }
  const best = await adam(executor, negativeLogLikelihood, tensor([0, 2, -2], { dtype: returns.dtype }));
  return executor.evaluate(parametersAt(best));
}
