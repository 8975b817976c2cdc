import { type HostTensor, tensor } from "opfuse";

export const RECIPES: Readonly<Record<string, string>> = {
  "Peak and drawdown":
    "{ price: x, peak: cummax(x, 0).values, drawdown: 100 * (1 - x / cummax(x, 0).values) }",
  "Standard score": "(x - mean(x)) / std(x)",
  "Worst drawdown": "amax(1 - x / cummax(x, 0).values)",
  "Running mean": "{ price: x, mean: cumsum(x, 0) / cumsum(x == x, 0) }",
  "Bollinger bands":
    "{ price: x, low: rollingMean(x, 0, 500) - 2 * rollingStd(x, 0, 500), high: rollingMean(x, 0, 500) + 2 * rollingStd(x, 0, 500) }",
  Softmax: "softmax(x / 10, -1)",
  "KL divergence": "{ terms: xlogy(p, p / q), total: sum(xlogy(p, p / q)) }",
  "The five core ops": "equal(cummax(exp(p) * xlogy(2, q), -1).values, x)",
};

const LENGTH = 20_000;

function bell(middle: number, spread: number): HostTensor {
  const heights = Float32Array.from({ length: LENGTH }, (_, at) =>
    Math.exp(-(((at / LENGTH - middle) / spread) ** 2)),
  );
  const total = heights.reduce((sum, height) => sum + height, 0);
  return tensor(heights.map((height) => height / total));
}

/** Made-up data: a price that walks at random, the same way every time, and two distributions. */
export function sampleInputs(): Map<string, HostTensor> {
  let [seed, price] = [11, 100];
  const prices = Float32Array.from({ length: LENGTH }, () => {
    seed = (seed * 48271) % 2147483647;
    price *= 1 + (seed / 2147483647 - 0.495) / 100;
    return price;
  });
  return new Map<string, HostTensor>(
    Object.entries({ x: tensor(prices), p: bell(0.45, 0.15), q: bell(0.55, 0.2) }),
  );
}
