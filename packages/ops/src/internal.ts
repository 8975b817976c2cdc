// Shared between opfuse's own packages. Nothing here is stable.

export { withEndlessAxes } from "./endless.js";
export { constant, FoldOp, type FoldParts } from "./fold.js";
export { groupedOp, REDUCE_BY, SCAN_BY } from "./grouped-fold.js";
export { picked } from "./groups.js";
export { ERROR_BOUNDS } from "./numerics/error-bounds.js";
export { hostBlock } from "./numerics/threefry.js";
export { WINDOW_BY } from "./rolling.js";
export {
  applyOne,
  broadcasted,
  converted,
  copyOp,
  filled,
  numberOperand,
  reshaped,
  sliced,
} from "./structural.js";
export { asTensors, windowOp } from "./window.js";
