import { abs, div, ewmMean, maximum, mul, shift, sub, type Tensor } from "opfuse";

/** The relative strength index, from 0 to 100, with Wilder's smoothing from the first change. Time runs along axis 0. */
export function rsi(prices: Tensor, period = 14): Tensor {
  const change = sub(prices, shift(prices, 0, 1));
  const wilder = { alpha: 1 / period, adjust: false, minCount: period };
  return mul(100, div(ewmMean(maximum(change, 0), 0, wilder), ewmMean(abs(change), 0, wilder)));
}

/** Moving average convergence and divergence, over the usual 12, 26 and 9 steps. */
export function macd(prices: Tensor): { line: Tensor; signal: Tensor; histogram: Tensor } {
  const average = (x: Tensor, span: number): Tensor => ewmMean(x, 0, { span, adjust: false });
  const line = sub(average(prices, 12), average(prices, 26));
  const signal = average(line, 9);
  return { line, signal, histogram: sub(line, signal) };
}
