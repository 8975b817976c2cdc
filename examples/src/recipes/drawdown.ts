import { amin, argmin, cummax, div, gather, reshape, sub, type Tensor } from "opfuse";

/** The worst fall of each asset in `prices`, which is [time, assets], and the times at which it began and ended. */
export function maximumDrawdown(prices: Tensor): { depth: Tensor; peak: Tensor; trough: Tensor } {
  const highs = cummax(prices, 0);
  const drawdown = sub(div(prices, highs.values), 1);
  const trough = argmin(drawdown, 0);
  const peak = gather(highs.indices, 0, reshape(trough, [1, -1]));
  return { depth: amin(drawdown, 0), peak: reshape(peak, [-1]), trough };
}
