import { add, amax, cumsum, exp, maximum, mean, mul, randn, sub, sum, type Tensor } from "opfuse";

export interface Market {
  spot: number;
  rate: number;
  volatility: number;
  years: number;
}

/** The price of a put that pays the highest price less the last. `draws` is [paths, steps] of standard normals. */
export function lookbackPut(draws: Tensor, { spot, rate, volatility, years }: Market): Tensor {
  const dt = years / draws.shape[1];
  const logReturns = add((rate - volatility ** 2 / 2) * dt, mul(volatility * Math.sqrt(dt), draws));
  const highest = exp(maximum(amax(cumsum(logReturns, 1), 1), 0));
  const last = exp(sum(logReturns, 1));
  return mul(spot * Math.exp(-rate * years), mean(sub(highest, last)));
}

/** The same from draws that are made as they are needed, and never stored. */
export function simulatedLookbackPut(paths: number, steps: number, seed: number, market: Market): Tensor {
  return lookbackPut(randn([paths, steps], { seed }), market);
}
