// Shared between opfuse's own packages. Nothing here is stable.
export { copyOp } from "./structural.js";
