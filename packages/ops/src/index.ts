export * from "./builtin/index.js";
export {
  defineReduction,
  defineScan,
  type ReductionDefinition,
  type ReductionOp,
  type ScanDefinition,
  type ScanOp,
} from "./define-fold.js";
export { defineOp, type ElementwiseDefinition, type ElementwiseOp } from "./define-op.js";
export type { NoChoices, OpFunction } from "./definition.js";
export type { Groups } from "./groups.js";
export type { Operand as TensorOrNumber, Promotion } from "./operands.js";
export { builtins, createRegistry, type Registry } from "./registry.js";
export { type RollingOp, rolling } from "./rolling.js";
