import { cumsum, forwardFill as fillAlong, full, sub, type Tensor } from "opfuse";

/** Replaces each NaN by the last number before it in its row. Leading NaNs stay. */
export function forwardFill(x: Tensor): Tensor {
  return fillAlong(x, -1);
}

/** Each token's position within its own sequence, in rows where `starts` marks the first token of each. */
export function packedPositions(starts: Tensor<"bool">): Tensor {
  return sub(cumsum(full(starts.shape, 1), -1, { starts, dtype: "int32" }), 1);
}
