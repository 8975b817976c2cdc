import { type DType, isTensor, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import {
  anything,
  checkDType,
  checkFitsFloat32,
  checkOptions,
  checkShape,
  checkTensor,
  converterTo,
  show,
} from "@opfuse/core/internal";
import { withOp } from "../definition.js";
import { type Common, checkOperand, operandDType, valueOfWeak, type WeakNumber } from "../operands.js";
import { plainOp } from "../plain-op.js";
import { applyOne, castOp, converted, filled, fullOp, NO_ATTRS, numberOperand } from "../structural.js";

export const cast = withOp(
  castOp,
  <D extends DType>(x: Tensor, dtype: D): Tensor<D> =>
    converted(checkTensor("cast", x), checkDType("cast", dtype)) as Tensor<D>,
);

function requestedDType(who: string, options?: { dtype?: DType }): DType | undefined {
  checkOptions(who, options, { dtype: anything });
  return options?.dtype === undefined ? undefined : checkDType(who, options.dtype);
}

export const full = withOp(
  fullOp,
  <V extends WeakNumber, D extends DType = Common<[V]>>(
    shape: Shape,
    value: V,
    options?: { dtype?: D },
  ): Tensor<NoInfer<D>> => {
    if (isTensor(checkOperand("full", value))) {
      throw new OpfuseError("DTYPE", "full: the value is a tensor. Give a number, or use broadcastTo().");
    }
    const requested = requestedDType("full", options);
    if (!requested && typeof value === "number") checkFitsFloat32("full", value);
    const dtype = requested ?? operandDType("full", "common", [value]);
    return filled(checkShape("full", shape), numberOperand("full", valueOfWeak(value), dtype)) as Tensor<D>;
  },
);

const arangeOp = plainOp(
  "arange",
  "arange",
  "(n, { dtype? })",
  "0, 1, …, n - 1. The default dtype is int32.",
);

export const arange = withOp(
  arangeOp,
  <D extends DType = "int32">(n: number, options?: { dtype?: D }): Tensor<NoInfer<D>> => {
    const dtype = requestedDType("arange", options) ?? "int32";
    if (!Number.isInteger(n) || n < 0) {
      throw new OpfuseError("SHAPE", `arange: n is ${show(n)}. Give a whole number that is not negative.`);
    }
    const shape = checkShape("arange", [n]);
    converterTo("arange", dtype)(Math.max(n - 1, 0));
    return converted(applyOne(arangeOp, [], NO_ATTRS, "int32", shape), dtype) as Tensor<D>;
  },
);
