import {
  add,
  amax,
  amin,
  cummax,
  cumsum,
  div,
  forwardFill,
  gt,
  isnan,
  logicalNot,
  lt,
  mean,
  minimum,
  mul,
  pow,
  prod,
  rollingCovariance,
  rollingVariance,
  shift,
  sqrt,
  std,
  sub,
  sum,
  type Tensor,
  where,
} from "opfuse";

const DAYS_A_YEAR = 252;
const SKIP = { skipNaN: true };

/** NaN on a day with no price. The next day's return spans the gap, so nothing is lost. */
function returnsOf(prices: Tensor): Tensor {
  return sub(div(prices, shift(forwardFill(prices, 0), 0, 1)), 1);
}

/** `prices` is [days, assets] and `benchmark` is [days, 1]. Either may have gaps. Beta looks back `window` days. */
export function tearSheet(prices: Tensor, benchmark: Tensor, window: number) {
  const [returns, held] = [returnsOf(prices), forwardFill(prices, 0)];
  const years = div(sum(gt(shift(held, 0, 1), 0), 0, { dtype: prices.dtype }), DAYS_A_YEAR);
  const yearly = mul(mean(returns, 0, SKIP), DAYS_A_YEAR);
  const volatility = mul(std(returns, 0, SKIP), Math.sqrt(DAYS_A_YEAR));
  const losses = minimum(returns, 0);
  const downside = sqrt(mul(mean(mul(losses, losses), 0, SKIP), DAYS_A_YEAR));

  // Both moments must see the same days.
  const market = where(isnan(returns), Number.NaN, returnsOf(benchmark));
  const half = { minCount: Math.ceil(window / 2) };
  const drawdown = sub(div(held, cummax(held, 0, SKIP).values), 1);
  const under = lt(drawdown, 0);
  return {
    returns,
    cagr: sub(pow(prod(add(returns, 1), 0, SKIP), div(1, years)), 1),
    volatility,
    sharpe: div(yearly, volatility),
    sortino: div(yearly, downside),
    beta: div(rollingCovariance(returns, market, 0, window, half), rollingVariance(market, 0, window, half)),
    deepestDrawdown: amin(drawdown, 0, SKIP),
    longestDrawdown: amax(cumsum(under, 0, { starts: logicalNot(under), dtype: "int32" }), 0),
  };
}
