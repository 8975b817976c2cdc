import { cast, linearRecurrence, logicalNot, mul, type Tensor } from "opfuse";

/** Each step's reward, plus `gamma` times the next step's return. `done` marks the last step of each episode. */
export function discountedReturns(rewards: Tensor, done: Tensor<"bool">, gamma: number): Tensor {
  const discount = mul(cast(logicalNot(done), rewards.dtype), gamma);
  return linearRecurrence(discount, rewards, -1, { reverse: true });
}
