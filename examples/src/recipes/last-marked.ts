import { arange, cummax, gather, isnan, logicalNot, sub, type Tensor, where } from "opfuse";

const positionsIn = (x: Tensor): Tensor => arange(x.shape[x.shape.length - 1]);

/** For each element, the latest position up to it that is marked, or 0. */
function lastMarked(marked: Tensor): Tensor {
  return cummax(where(marked, positionsIn(marked), 0), -1).values;
}

/** Replaces each NaN by the last number before it in its row. Leading NaNs stay. */
export function forwardFill(x: Tensor): Tensor {
  return gather(x, -1, lastMarked(logicalNot(isnan(x))));
}

/** Each token's position within its own sequence, in rows where `starts` marks the first token of each. */
export function packedPositions(starts: Tensor<"bool">): Tensor {
  return sub(positionsIn(starts), lastMarked(starts));
}
