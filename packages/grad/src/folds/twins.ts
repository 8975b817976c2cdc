// Some built-in folds guard their values in ways that a derivative must not see, or break ties otherwise than PyTorch.
// Each is differentiated as a plainer twin, which takes the same inputs. Only a twin's derivatives are ever used.
import type { Tensor } from "@opfuse/core";
import { add, detach, div, eq, exp, log, maximum, minimum, mul, sub, where } from "@opfuse/ops";
import { type Computes, constant, type FoldParts } from "@opfuse/ops/internal";
import { recurrenceParts } from "./recurrence.js";

const OF_ONE = { arity: 1, rounds: true, twoSided: true } as const;

const PRODUCT: FoldParts = {
  ...OF_ONE,
  name: "product",
  identity: [1],
  lift: ([x]) => [x],
  combine: ([a], [b]) => [mul(a, b)],
  finish: (results) => ({ results }),
};

/** The peak is a constant to the derivative, as the result is the same under any anchor. */
const LOG_SUM: FoldParts = {
  ...OF_ONE,
  name: "logSum",
  identity: [-Infinity, 0],
  lift: ([x]) => [detach(x), exp(where(eq(x, -Infinity), 0, sub(x, detach(x))))],
  combine([peakA, sumA], [peakB, sumB]) {
    const peak = maximum(peakA, peakB);
    const moved = (sum: Tensor, from: Tensor): Tensor =>
      where(eq(from, peak), sum, mul(sum, exp(sub(from, peak))));
    return [peak, add(moved(sumA, peakA), moved(sumB, peakB))];
  },
  finish: ([peak, sum]) => ({ results: [add(peak, log(sum))] }),
};

/** The mean of the elements that tie for the extreme. */
const extreme = (worst: number, better: typeof maximum): FoldParts => ({
  ...OF_ONE,
  name: "ties",
  rounds: false,
  identity: [worst, 0, 0],
  lift: ([x]) => [detach(x), constant(1, x.dtype), x],
  combine([bestA, ...a], [bestB, ...b]) {
    const best = better(bestA, bestB);
    return [
      best,
      ...a.map((_, part) => add(where(eq(bestA, best), a[part], 0), where(eq(bestB, best), b[part], 0))),
    ];
  },
  finish: ([, count, sum]) => ({ results: [div(sum, count)] }),
});

export const TWINS: Readonly<Partial<Record<Computes, FoldParts>>> = {
  product: PRODUCT,
  logSum: LOG_SUM,
  max: extreme(-Infinity, maximum),
  min: extreme(Infinity, minimum),
  // Its flags would hide that `a` matters where it is 0.
  recurrence: recurrenceParts(1),
};
