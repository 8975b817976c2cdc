import { add, arange, cummax, cumsum, div, sum, type Tensor, where } from "opfuse";

/** `correct` says which detections are right, from the most confident down. `objects` is how many there were to find. */
export function averagePrecision(correct: Tensor<"bool">, objects: number): Tensor {
  const precision = div(cumsum(correct, 0), add(arange(correct.shape[0]), 1));
  const interpolated = cummax(precision, 0, { reverse: true }).values;
  return div(sum(where(correct, interpolated, 0)), objects);
}
