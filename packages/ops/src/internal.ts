// Shared between opfuse's own packages. Nothing here is stable.

export { ERROR_BOUNDS } from "./numerics/error-bounds.js";
export { hostBlock } from "./numerics/threefry.js";
export { copyOp } from "./structural.js";
