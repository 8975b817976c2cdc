import { type HostTensor, tensor } from "opfuse";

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
