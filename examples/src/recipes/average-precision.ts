import { arange, argsort, cummax, div, gather, mean, neg, rank, sum, type Tensor, where } from "opfuse";

/** For each correct item, the share that is correct of those scored as high or higher. It is NaN for the others. */
function precisions(correct: Tensor<"bool">, scores: Tensor): Tensor {
  const reached = rank(scores, 0, { descending: true, method: "max" });
  return div(rank(where(correct, reached, Number.NaN), 0, { method: "max" }), reached);
}

/** As scikit-learn's `average_precision_score`, ties included. */
export function averagePrecisionScore(correct: Tensor<"bool">, scores: Tensor): Tensor {
  return mean(precisions(correct, scores), 0, { skipNaN: true });
}

/** Interpolated, for detections of `objects` things. With no `scores`, they run from the most confident down. */
export function averagePrecision(
  correct: Tensor<"bool">,
  objects: number,
  scores: Tensor = neg(arange(correct.shape[0])),
): Tensor {
  const leastFirst = gather(precisions(correct, scores), 0, argsort(scores, 0));
  return div(sum(cummax(leastFirst, 0, { skipNaN: true }).values, 0, { skipNaN: true }), objects);
}
