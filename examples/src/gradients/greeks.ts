import {
  add,
  cumsum,
  type Executor,
  exp,
  grad,
  mean,
  mul,
  randn,
  relu,
  type Scalar,
  sub,
  tensor,
} from "opfuse";

export interface AsianCall {
  spot: number;
  strike: number;
  rate: number;
  volatility: number;
  years: number;
  /** How many evenly spaced prices are averaged. */
  fixings: number;
}

/** The price of a call on the average price, with its delta and vega, from `batches` of 4,096 paths. */
export async function greeks(executor: Executor, call: AsianCall, batches: number) {
  const { strike, rate, years, fixings } = call;
  const [spot, volatility] = [tensor(call.spot), tensor(call.volatility)];
  const dt = years / fixings;
  const simulate = executor.compile((seed: Scalar) => {
    const drift = mul(sub(rate, mul(mul(volatility, volatility), 0.5)), dt);
    const shocks = mul(mul(volatility, Math.sqrt(dt)), randn([4096, fixings], { seed }));
    const average = mul(spot, mean(exp(cumsum(add(drift, shocks), 1)), 1));
    const price = mul(mean(relu(sub(average, strike))), Math.exp(-rate * years));
    return { price, ...grad(price, { delta: spot, vega: volatility }) };
  });
  const means = { price: 0, delta: 0, vega: 0 };
  for (let seed = 0; seed < batches; seed++) {
    const batch = await simulate(seed);
    for (const name of ["price", "delta", "vega"] as const) means[name] += batch[name].item() / batches;
  }
  return means;
}
