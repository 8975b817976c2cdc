import {
  add,
  amin,
  cummax,
  div,
  full,
  type Groups,
  gather,
  mul,
  rank,
  reshape,
  scatter,
  sub,
  type Tensor,
} from "opfuse";

/** Each row's fall from its ticker's high, and each ticker's worst. A ticker's rows must be in time order. */
export function drawdownByTicker(close: Tensor, ticker: Groups): { drawdown: Tensor; deepest: Tensor } {
  const each = { by: ticker, skipNaN: true };
  const drawdown = sub(div(close, cummax(close, 0, each).values), 1);
  return { drawdown, deepest: amin(drawdown, 0, each) };
}

/** Each row's rank among those of its day, from 1. A ticker has at most one row a day, and rows come in any order. */
export function dailyRank(signal: Tensor, day: Groups, ticker: Groups): Tensor {
  const cell = add(mul(day.ids, ticker.count), ticker.ids);
  const panel = scatter(
    full([day.count * ticker.count], Number.NaN, { dtype: signal.dtype }),
    0,
    cell,
    signal,
  );
  const ranks = rank(reshape(panel, [day.count, ticker.count]), 1);
  return gather(reshape(ranks, [-1]), 0, cell);
}
