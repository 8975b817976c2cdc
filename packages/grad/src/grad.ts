import { DTYPES, OpfuseError, type Tensor } from "@opfuse/core";
import {
  checkTensor,
  createOp,
  isFloat,
  mapTree,
  Scalar,
  show,
  sizeOf,
  type Tree,
} from "@opfuse/core/internal";
import type { OpFunction } from "@opfuse/ops";
import { constant, withOp } from "@opfuse/ops/internal";
import { backward } from "./rules.js";

/** A tree like `T`, with a lazy tensor for each of its tensors. */
export type Gradients<T> =
  T extends Tensor<infer D> ? Tensor<D> : { -readonly [Key in keyof T]: Gradients<T[Key]> };

function checkObjective(value: unknown): Tensor {
  const y = checkTensor("grad", value);
  if (sizeOf(y.shape) !== 1) {
    throw new OpfuseError(
      "SHAPE",
      `grad: y has shape ${show(y.shape)}, and must have one element. Reduce it first, as in grad(sum(y), x).`,
    );
  }
  if (isFloat(y.dtype)) return y;
  throw new OpfuseError(
    "DTYPE",
    `grad: y is ${y.dtype}, which has no gradient. Compute it from floats, with no comparison or index as its last step.`,
  );
}

function checkSource(leaf: unknown): Tensor {
  if (typeof leaf === "number" || leaf instanceof Scalar) {
    throw new OpfuseError(
      "DTYPE",
      "grad: the tree holds a number, which has no gradient. Make it a tensor, as in tensor(0.5), and compute y from that.",
    );
  }
  const x = checkTensor("grad, in the tree", leaf);
  if (isFloat(x.dtype)) return x;
  throw new OpfuseError(
    "DTYPE",
    `grad: the tree holds a tensor of ${x.dtype}, shape ${show(x.shape)}, which has no gradient. ` +
      "Leave it out, or cast it to a float and compute y from the cast.",
  );
}

const gradOp = createOp({
  name: "grad",
  kind: "composite",
  signature: "(y, tree)",
  summary: "The gradient of the one-element `y` for each tensor of `tree`.",
  dtypes: DTYPES.filter(isFloat),
});

/**
 * The gradient of the one-element float `y` for each tensor of `tree`, in a tree of the same form. It is more graph, so
 * it fuses, works inside `compile`, and can be differentiated again. A tensor that `y` does not depend on gets zeros.
 */
export const grad: OpFunction<<const T>(y: Tensor, tree: T & Tree<T>) => Gradients<T>> = withOp(
  gradOp,
  <T>(objective: Tensor, tree: T): Gradients<T> => {
    const y = checkObjective(objective);
    const sources: Tensor[] = [];
    const skeleton = mapTree(tree, (leaf) => sources.push(checkSource(leaf)) - 1);
    const found = backward({ outputs: [y], seeds: [constant(1, y.dtype, y.shape)], sources });
    const gradients = sources.map(({ dtype, shape }, index) => found[index] ?? constant(0, dtype, shape));
    return mapTree(skeleton, (index) => gradients[index as number]) as Gradients<T>;
  },
);
