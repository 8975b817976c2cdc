import { le, mean, neg, quantile, type Tensor, where } from "opfuse";

/** Historical, and as losses, for each asset in `returns`, which is [days, assets] and may have gaps. */
export function tailRisk(returns: Tensor, tail = 0.05): { valueAtRisk: Tensor; expectedShortfall: Tensor } {
  const cutoff = quantile(returns, tail, 0, { skipNaN: true });
  const worst = where(le(returns, cutoff), returns, Number.NaN);
  return { valueAtRisk: neg(cutoff), expectedShortfall: neg(mean(worst, 0, { skipNaN: true })) };
}
