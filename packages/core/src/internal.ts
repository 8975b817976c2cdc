// Shared between opfuse's own packages. Nothing here is stable.
export * from "./backend.js";
export { checkFitsFloat32 } from "./create.js";
export * from "./display.js";
export * from "./dtype.js";
export * from "./element.js";
export * from "./errors.js";
export * from "./formula.js";
export * from "./half.js";
export * from "./layout.js";
export * from "./nodes.js";
export * from "./op.js";
export * from "./options.js";
export * from "./promotion.js";
export * from "./scalar.js";
export * from "./shape.js";
export * from "./tensor.js";
export * from "./traverse.js";
export * from "./turn.js";
