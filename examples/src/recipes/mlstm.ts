import { add, cummax, cumsum, log, sigmoid, sub, type Tensor } from "opfuse";

/** The recurrence m[t] = max(log(sigmoid(f[t])) + m[t - 1], i[t]) over the gates' pre-activations, without a loop. */
export function mlstmStabiliser(i: Tensor, f: Tensor): Tensor {
  const logDecay = cumsum(log(sigmoid(f)), -1);
  return add(logDecay, cummax(sub(i, logDecay), -1).values);
}
