import { DTYPES, type DType, OpfuseError, type Tensor } from "@opfuse/core";
import {
  checkDim,
  checkShape,
  checkTensor,
  createOp,
  type Promote,
  promote,
  show,
} from "@opfuse/core/internal";
import { checkIndex, checkIndexFits, gathered, gatherOp } from "../../arguments/indices.js";
import { checkHasAnAxis, checkTensorList } from "../../arguments/shapes.js";
import { withOp } from "../../definitions/definition.js";
import { applyOne, converted, reshaped, withAnAxis } from "../../definitions/structural.js";
import { INTERLEAVING } from "./interleave.js";

/** Picks elements along `dim`, in the shape of `index`. An index out of range is a `SHAPE` error. */
export const gather = withOp(
  gatherOp,
  <D extends DType>(x: Tensor<D>, dim: number, index: Tensor): Tensor<D> => {
    const axis = checkDim("gather", dim, checkTensor("gather", x).shape);
    const [source, positions] = [x, checkIndex("gather", index)].map(withAnAxis);
    checkIndexFits("gather", index.shape, x.shape, axis);
    return reshaped(gathered(gatherOp, source, axis, positions), index.shape) as Tensor<D>;
  },
);

const concatOp = createOp({
  kind: "concat",
  name: "concat",
  signature: "(tensors, dim)",
  summary: "Joins tensors along an axis, after promotion.",
  dtypes: DTYPES,
  ...INTERLEAVING,
});

/** Joins tensors along an axis, after promotion. */
export const concat = withOp(
  concatOp,
  <D extends DType>(tensors: readonly Tensor<D>[], dim: number): Tensor<Promote<D, D>> => {
    const parts = checkTensorList("concat", tensors);
    const first = parts[0].shape;
    checkHasAnAxis("concat", parts[0]);
    const axis = checkDim("concat", dim, first);
    for (const { shape } of parts) {
      if (
        shape.length === first.length &&
        shape.every((size, other) => other === axis || size === first[other])
      )
        continue;
      throw new OpfuseError(
        "SHAPE",
        `concat: shapes ${show(first)} and ${show(shape)} do not join. They may differ only along dim ${axis}.`,
      );
    }
    const dtype = parts.map((part) => part.dtype).reduce((a, b) => promote("concat", a, b));
    const shape = checkShape(
      "concat",
      first.with(
        axis,
        parts.reduce((total, part) => total + part.shape[axis], 0),
      ),
    );
    const inputs = parts.filter((part) => part.shape[axis] > 0).map((part) => converted(part, dtype));
    return applyOne(concatOp, inputs, { dim: axis }, dtype, shape) as Tensor<Promote<D, D>>;
  },
);
