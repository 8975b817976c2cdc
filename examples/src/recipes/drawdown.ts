import { add, amin, argmin, cummax, cumprod, div, gather, maximum, reshape, sub, type Tensor } from "opfuse";

/** The worst fall of each asset in `prices`, which is [time, assets], and the times at which it began and ended. */
export function maximumDrawdown(prices: Tensor): { depth: Tensor; peak: Tensor; trough: Tensor } {
  const highs = cummax(prices, 0);
  const drawdown = sub(div(prices, highs.values), 1);
  const trough = argmin(drawdown, 0);
  const peak = gather(highs.indices, 0, reshape(trough, [1, -1]));
  return { depth: amin(drawdown, 0), peak: reshape(peak, [-1]), trough };
}

/** How far each day's wealth is below its high. The high starts at 1, so a loss on the first day counts. */
export function drawdownFromReturns(returns: Tensor): Tensor {
  const wealth = cumprod(add(returns, 1), 0, { skipNaN: true });
  return sub(div(wealth, maximum(cummax(wealth, 0, { skipNaN: true }).values, 1)), 1);
}
