// Shared between opfuse's own packages. Nothing here is stable.

export { clampMax, clampMin } from "./builtin/clamp.js";
export { positionsAlong } from "./builtin/order/routine.js";
export { defineBuiltin } from "./define-op.js";
export { memoized, withOp } from "./definition.js";
export { withEndlessAxes } from "./endless.js";
export { type Computes, constant, type Extra, FoldOp, type FoldParts, foldOps } from "./folds/fold.js";
export { varied } from "./folds/fold-variants.js";
export { groupedOp, REDUCE_BY, SCAN_BY } from "./folds/grouped-fold.js";
export { picked } from "./folds/groups.js";
export { asRows } from "./folds/reduction.js";
export { WINDOW_BY } from "./folds/rolling.js";
export { windowOp } from "./folds/window.js";
export { ERROR_BOUNDS } from "./numerics/error-bounds.js";
export { byFormat } from "./numerics/format.js";
export { GELU_CUBIC, GELU_LINEAR } from "./numerics/gaussian.js";
export { rare } from "./numerics/intrinsics.js";
export { hostBlock } from "./numerics/threefry.js";
export { nameAsCalled } from "./parts.js";
export * from "./structural.js";
