import { div, gt, lt, mean, mul, rollingMean, rollingStd, shift, std, sub, type Tensor, where } from "opfuse";

/** The daily Sharpe ratio of selling above the band and buying below it. Time runs along `dim`. */
export function bollingerSharpe(prices: Tensor, dim: number, window = 20, width = 2): Tensor {
  const spread = rollingStd(prices, dim, window);
  // A flat window has no z-score, and the rounding of its mean must not give it one.
  const z = where(gt(spread, 0), div(sub(prices, rollingMean(prices, dim, window)), spread), 0);
  const position = where(gt(z, width), -1, where(lt(z, -width), 1, 0));
  // Yesterday's position earns today's return.
  const profit = mul(shift(position, dim, 1), sub(div(prices, shift(prices, dim, 1)), 1));
  return div(mean(profit, dim, { skipNaN: true }), std(profit, dim, { skipNaN: true }));
}
