import { isTensor, type Tensor } from "@opfuse/core";
import { createOp, sizeOf } from "@opfuse/core/internal";
import { grad } from "@opfuse/grad";
import { arange, isfinite, mul, type OpFunction, reshape, sub, sum, where } from "@opfuse/ops";
import { withOp } from "@opfuse/ops/internal";

/** The gradient of a weighted sum of a result's finite elements. No two weights are equal, and none is 0. */
export const pullback: OpFunction = withOp(
  createOp({ ...grad.op, name: "pullback" }),
  (result: Tensor | { values: Tensor }, tree: Record<string, Tensor>) => {
    const y = isTensor(result) ? result : result.values;
    const weights = reshape(mul(sub(arange(sizeOf(y.shape), { dtype: y.dtype }), 4.5), 0.125), y.shape);
    return grad(sum(mul(where(isfinite(y), y, 0), weights)), tree);
  },
);
