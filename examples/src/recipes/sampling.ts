import {
  amax,
  cumsum,
  div,
  gather,
  lt,
  mul,
  searchsorted,
  shift,
  softmax,
  type Tensor,
  topk,
  where,
} from "opfuse";

export interface Sampling {
  k: number;
  p: number;
  temperature: number;
}

/**
 * Picks among the `k` likeliest tokens, cut to the fewest whose chances add up to `p`.
 * `logits` is [batch, vocabulary], and `draws` is [batch, samples] from `rand`.
 */
export function sampleTokens(logits: Tensor, draws: Tensor, { k, p, temperature }: Sampling): Tensor {
  const { values, indices } = topk(logits, k, -1);
  const upTo = cumsum(softmax(div(values, temperature), -1), -1);
  const isKept = lt(shift(upTo, -1, 1, { fill: 0 }), p);
  const keptTotal = amax(where(isKept, upTo, 0), -1, { keepDims: true });
  return gather(indices, -1, searchsorted(upTo, mul(draws, keptTotal)));
}
