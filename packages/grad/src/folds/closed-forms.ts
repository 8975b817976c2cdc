// The gradients of built-in reductions that need no scan, only other reductions of the same rows.
import type { Tensor } from "@opfuse/core";
import { add, div, eq, exp, maximum, mul, sqrt, sub } from "@opfuse/ops";
import { type Computes, constant, converted } from "@opfuse/ops/internal";

/** The rows, or groups, that a reduction folds. */
export interface Rows {
  /** Each row's sum, of the elements that were folded. Bools are counted. */
  total(x: Tensor): Tensor;
  /** Each row's value, at every element of the row. */
  spread(x: Tensor): Tensor;
}

/** Each operand's cotangent, from `g`, that of the results `y`. */
type ClosedForm = (g: Tensor, operands: readonly Tensor[], y: Tensor, rows: Rows) => Tensor[];

/** Ties share evenly. Nothing equals a NaN, which so makes NaN of its whole row, as in PyTorch. */
const extreme: ClosedForm = (g, [x], y, { total, spread }) => {
  const ties = eq(x, spread(y));
  return [mul(spread(div(g, total(ties))), converted(ties, x.dtype))];
};

const countOf = (x: Tensor, { total }: Rows): Tensor => total(constant(true, "bool", x.shape));

/** The second pass removes the rounding of the mean, which under a large offset rivals the deviations. */
function deviations(x: Tensor, rows: Rows): Tensor {
  const centred = (v: Tensor): Tensor => sub(v, rows.spread(div(rows.total(v), countOf(x, rows))));
  return centred(centred(x));
}

const perFreedom = (g: Tensor, correction: Tensor, rows: Rows): Tensor =>
  div(rows.spread(g), maximum(sub(rows.spread(countOf(correction, rows)), correction), 0));

export const CLOSED_FORMS: Readonly<Partial<Record<Computes, ClosedForm>>> = {
  max: extreme,
  min: extreme,
  // A large result has rounded away its logarithm, so the weights are brought to a sum of 1 again.
  logSum(g, [x], y, { total, spread }) {
    const weights = exp(sub(x, spread(y)));
    return [mul(weights, spread(div(g, total(weights))))];
  },
  variance: (g, [x, correction], _, rows) => [
    mul(perFreedom(add(g, g), correction, rows), deviations(x, rows)),
  ],
  std: (g, [x, correction], y, rows) => [mul(perFreedom(div(g, y), correction, rows), deviations(x, rows))],
  covariance: (g, [a, b, correction], _, rows) =>
    [b, a].map((other) => mul(perFreedom(g, correction, rows), deviations(other, rows))),
  correlation(g, operands, y, rows) {
    const centred = operands.slice(0, 2).map((x) => deviations(x, rows));
    const norms = centred.map((x) => sqrt(rows.total(mul(x, x))));
    const units = centred.map((x, side) => div(x, rows.spread(norms[side])));
    return units.map((unit, side) =>
      mul(rows.spread(div(g, norms[side])), sub(units[1 - side], mul(rows.spread(y), unit))),
    );
  },
};
