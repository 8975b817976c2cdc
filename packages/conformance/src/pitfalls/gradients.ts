// Gradients that other libraries get wrong.
import { type Tensor, tensor } from "@opfuse/core";
import { grad } from "@opfuse/grad";
import {
  cumprod,
  gt,
  log,
  logsumexp,
  mul,
  pow,
  select,
  slice,
  sqrt,
  stack,
  std,
  sub,
  sum,
  where,
  xlogy,
} from "@opfuse/ops";
import { allOf, type Check, givesNearly, INF, NAN } from "./expect.js";

const hasGradient = (at: readonly number[], of: (x: Tensor) => Tensor, expected: readonly number[]): Check =>
  givesNearly(
    "pullback",
    () => {
      const x = tensor(at);
      return grad(of(x), x);
    },
    "float32",
    expected,
  );

const xlogyOf = (pair: Tensor): Tensor => xlogy(select(pair, 0, 0), select(pair, 0, 1));

export const GRADIENTS: Record<string, Check> = {
  "gradient of the unused branch": hasGradient(
    [0, 2],
    (x) => sum(where(gt(x, 0), log(x), mul(3, x))),
    [3, 0.5],
  ),
  "gradient of xlogy at 0": allOf(
    hasGradient([0, 5], xlogyOf, [1.6094379124341003, 0]),
    hasGradient([0, 0], xlogyOf, [0, 0]),
  ),
  "gradient of a masked logsumexp": hasGradient(
    [-INF, -INF, 1],
    (x) => logsumexp(stack([logsumexp(slice(x, 0, { stop: 2 })), select(x, 0, 2)])),
    [0, 0, 1],
  ),
  "gradient at zero spread": hasGradient([2, 2, 2], (x) => std(x), [0, 0, 0]),
  "gradient under a large offset": allOf(
    hasGradient([-1e9, -1e9, -1e9, -1e9], (x) => logsumexp(x), [0.25, 0.25, 0.25, 0.25]),
    // The deviations are -4/3, -1/3 and 5/3, and the variance is 7/3.
    hasGradient(
      [1, 2, 4].map((x) => 2 ** 23 + x),
      (x) => std(x),
      [-4, -1, 5].map((x) => x / 6 / Math.sqrt(7 / 3)),
    ),
  ),
  "gradient before a NaN in a scan": hasGradient(
    [2, 3, NAN, INF],
    (x) => select(cumprod(x, 0), 0, 1),
    [3, 2, 0, 0],
  ),
  "second derivative where a cotangent is zero": hasGradient(
    [1, 4],
    // (√x - 1)² has slope 1 - 1/√x.
    (x) => sum(grad(sum(pow(sub(sqrt(x), 1), 2)), x)),
    [0.5, 0.0625],
  ),
};
