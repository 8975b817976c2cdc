import {
  add,
  div,
  type Executor,
  grad,
  type HostTensor,
  mul,
  type Scalar,
  sqrt,
  sub,
  type Tensor,
} from "opfuse";

const blend = (old: Tensor, next: Tensor, kept: number): Tensor => add(mul(old, kept), mul(next, 1 - kept));

/** Minimises `loss` from `start` by Adam, at a rate that falls evenly to 0. */
export async function adam(
  executor: Executor,
  loss: (point: Tensor) => Tensor,
  start: Tensor,
  steps = 500,
): Promise<HostTensor> {
  const step = executor.compile((point: Tensor, mean: Tensor, square: Tensor, rate: Scalar) => {
    const slope = grad(loss(point), point);
    const [nextMean, nextSquare] = [blend(mean, slope, 0.9), blend(square, mul(slope, slope), 0.99)];
    const direction = div(nextMean, add(sqrt(nextSquare), 1e-12));
    return [sub(point, mul(direction, rate)), nextMean, nextSquare] as const;
  });
  const zeros: Tensor = mul(start, 0);
  let [point, mean, square] = await executor.evaluate([start, zeros, zeros]);
  for (let count = 1; count <= steps; count++) {
    const unbiasing = Math.sqrt(1 - 0.99 ** count) / (1 - 0.9 ** count);
    [point, mean, square] = await step(point, mean, square, 0.2 * (1 - count / steps) * unbiasing);
  }
  return point;
}
