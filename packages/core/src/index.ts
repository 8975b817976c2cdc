export type {
  Accuracy,
  Backend,
  BackendFactory,
  BackendInfo,
  BackendLimits,
  Group,
  Kernel,
  Launch,
  Node,
  Operand,
  Value,
} from "./backend.js";
export { fromBytes, type TensorData, type TensorOptions, tensor } from "./create.js";
export { DTYPES, type DType, type FloatDType, type Item, type Numeric, type TypedArray } from "./dtype.js";
export { type ErrorCode, OpfuseError } from "./errors.js";
export type { Layout } from "./layout.js";
export type { Nested } from "./nested.js";
export type { Attrs, Op, OpKind, Primitive } from "./op.js";
export type { Scalar } from "./scalar.js";
export type { Shape } from "./shape.js";
export { type HostTensor, isTensor, type ResidentTensor, type Tensor } from "./tensor.js";
