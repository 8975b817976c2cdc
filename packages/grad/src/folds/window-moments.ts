// The gradients of rolling moments, as one window that finds the means and one that runs the other way.
//
// Each is made of sums of `weight[t] * (x[i] - mean[t])`, over the windows t that hold element i. Multiplied out, those
// would cancel under a large offset. So they are measured from a pivot, which is an element of every window in the sum.
import type { Tensor } from "@opfuse/core";
import { add, div, flip, lt, mul, rollingStd, sub, where } from "@opfuse/ops";
import {
  type Computes,
  constant,
  type Extra,
  type FoldOp,
  type FoldParts,
  foldOps,
  memoized,
  opOfForm,
  varied,
} from "@opfuse/ops/internal";
import type { Site } from "../backward.js";
import { keepingZero } from "../maps/zero.js";

/** Its state is a total weight, the latest pivot, and the weighted sum of that pivot's distances above some values. */
const DISTANCES: FoldParts = {
  name: "distances",
  calledAs: "grad of a window",
  arity: 3,
  rounds: true,
  identity: [0, 0, 0],
  lift: (state) => [...state],
  combine([weightA, pivotA, sumA], [weightB, pivotB, sumB]) {
    const moved = keepingZero(weightA, mul(weightA, sub(pivotB, pivotA)));
    return [add(weightA, weightB), pivotB, add(add(sumA, sumB), moved)];
  },
  finish: ([, , sum]) => ({ results: [sum] }),
};

const FOLDS = {
  distances: DISTANCES,
  /** The count, the latest element, and how far that is above the mean. */
  centre: {
    ...DISTANCES,
    name: "centre",
    arity: 1,
    lift: ([x]) => [constant(1, x.dtype), x, constant(0, x.dtype)],
    finish: ([count, pivot, sum]) => ({ results: [count, pivot, div(sum, count)] }),
  },
  std: (foldOps.get(rollingStd.op) as FoldOp).parts,
} satisfies Record<string, FoldParts>;

const windowOf = memoized((fold: keyof typeof FOLDS, extras: readonly Extra[]) =>
  opOfForm("window", extras.reduce<FoldParts>(varied, FOLDS[fold])),
);

/** The windows of one call, with its gaps and its segments. */
class Windows {
  readonly #extras: readonly Extra[];
  readonly #marks: readonly Tensor[];

  constructor(
    private readonly site: Site,
    { arity, extras = [] }: FoldParts,
  ) {
    this.#extras = extras as Extra[];
    this.#marks = site.inputs.slice(arity);
  }

  fold(name: "centre" | "std", ...inputs: Tensor[]): Tensor[] {
    return windowOf(name, this.#extras).resultsOf(
      [...inputs, ...this.#marks],
      this.site.attrs,
      inputs[0].shape,
    );
  }

  /** For each element, its deviation from the mean of each window that holds it, times that one's weight, summed. */
  deviations(x: Tensor, weight: Tensor): Tensor {
    const { attrs } = this.site;
    const [, pivot, aboveMean] = this.fold("centre", x);
    const starts = this.#marks.filter((_, at) => this.#extras[at] === "first");
    const backward = windowOf(
      "distances",
      starts.map(() => "last"),
    );
    const flipped = (each: Tensor): Tensor => flip(each, attrs.dim ?? 0);
    const inputs = [weight, pivot, keepingZero(weight, mul(weight, aboveMean)), ...starts];
    const sum = flipped(backward.resultsOf(inputs.map(flipped), attrs, x.shape)[0]);
    const present = this.#marks[this.#extras.indexOf("present")];
    return present ? where(present, sum, 0) : sum;
  }
}

interface Moment {
  readonly operands: readonly Tensor[];
  readonly y: Tensor;
  readonly count: Tensor;
  readonly freedom: Tensor;
  /** The results' cotangent, over some divisor. */
  per(divisor: Tensor): Tensor;
}

const FORMS: Readonly<Partial<Record<Computes, (moment: Moment, windows: Windows) => Tensor[]>>> = {
  variance: ({ operands: [x], freedom, per }, windows) => [windows.deviations(x, per(mul(freedom, 0.5)))],
  std: ({ operands: [x], y, freedom, per }, windows) => [windows.deviations(x, per(mul(freedom, y)))],
  covariance: ({ operands: [a, b], freedom, per }, windows) =>
    [b, a].map((other) => windows.deviations(other, per(freedom))),
  correlation({ operands, y, count, per }, windows) {
    const spreads = operands.map((x) => windows.fold("std", x, constant(0, x.dtype, x.shape))[0]);
    const perProduct = (a: number, b: number): Tensor => per(mul(mul(count, spreads[a]), spreads[b]));
    return operands.map((x, side) => {
      const own = perProduct(side, side);
      return sub(
        windows.deviations(operands[1 - side], perProduct(0, 1)),
        windows.deviations(x, keepingZero(own, mul(own, y))),
      );
    });
  },
};

/** Nothing, unless the window is of a moment. */
export function throughWindowMoment(site: Site, parts: FoldParts): Tensor[] | undefined {
  const form = parts.computes && FORMS[parts.computes];
  if (!form) return undefined;
  const windows = new Windows(site, parts);
  const [operands, correction] = [site.inputs.slice(0, parts.arity - 1), site.inputs[parts.arity - 1]];
  const [count] = windows.fold("centre", operands[0]);
  const freedom = sub(count, correction);
  // A window with no degree of freedom gives NaN, whatever it holds.
  const g = where(lt(0, freedom), site.cotangents[0] as Tensor, 0);
  const per = (divisor: Tensor): Tensor => keepingZero(g, div(g, divisor));
  return form({ operands, y: site.results[0], count, freedom, per }, windows);
}
