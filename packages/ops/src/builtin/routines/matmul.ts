import { DTYPES, type DType, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import {
  broadcastShapes,
  checkShape,
  checkTensor,
  type Floating,
  isFloat,
  MAX_ELEMENTS,
  type Promote,
  promote,
  show,
  sizeOf,
} from "@opfuse/core/internal";
import { withOp } from "../../definitions/definition.js";
import { applyOne, broadcasted, converted, reshaped } from "../../definitions/structural.js";
import { full } from "../creation.js";
import { add, mul } from "../elementwise/arithmetic.js";
import { sum } from "../folds/reductions.js";
import { unsqueeze } from "../movement/shapes.js";
import { transpose } from "../movement/views.js";
import { routineOp, widened } from "./routine.js";

/** With fewer, a decomposition takes longer to plan, for each new size, than it saves. */
const MANY_TERMS = 1 << 16;

const matmulOp = routineOp("matmul", {
  name: "matmul",
  signature: "(a, b)",
  summary:
    "The matrix product over the last two axes. The others broadcast, and either operand may be a vector.",
  dtypes: Object.freeze(DTYPES.filter(isFloat)),
  decompose: ([a, b]) => [sum(mul(unsqueeze(a, -1), unsqueeze(b, -3)), -2)],
  prefersDecomposition({ inputs: [{ shape: left }, { shape: right }] }, { thinElements = 0 }) {
    const [[m, k], [, n]] = [left.slice(-2), right.slice(-2)];
    const terms = sizeOf(left) * n;
    return Math.min(m * k, k * n, m * n) <= thinElements && terms >= MANY_TERMS && terms <= MAX_ELEMENTS;
  },
});

/** The product of two stacks of matrices, in any shape that has its elements in order. */
function product(a: Tensor, b: Tensor, batch: Shape): Tensor {
  const [[m, k], [, n]] = [a, b].map(({ shape }) => shape.slice(-2));
  if (k === 0) return full([...batch, m, n], 0, { dtype: a.dtype });
  // With a vector no element is used twice, so a sweep is as fast, and it fuses.
  if (Math.min(m, n, k) === 1 && sizeOf([...batch, m, n, k]) <= MAX_ELEMENTS) {
    // Sums start at +0, which a product of -0 leaves as it is.
    if (k === 1) return add(mul(a, b), 0);
    return n === 1 ? sum(mul(a, transpose(b, -1, -2)), -1) : sum(mul(transpose(a, -1, -2), b), -2);
  }
  // Matrices that all meet the same one are one tall matrix.
  if (batch.length > 0 && sizeOf(b.shape) === k * n)
    return product(reshaped(a, [sizeOf(batch) * m, k]), reshaped(b, [k, n]), []);
  const inputs = [broadcasted(a, [...batch, m, k]), broadcasted(b, [...batch, k, n])];
  return applyOne(matmulOp, inputs, { dim: batch.length }, a.dtype, [...batch, m, n]);
}

/** The matrix product of floats, over the last two axes. The others broadcast, and either operand may be a vector. */
export const matmul = withOp(
  matmulOp,
  <A extends DType, B extends DType>(a: Tensor<A>, b: Tensor<B>): Tensor<Floating<Promote<A, B>>> => {
    const [left, right] = [a, b].map((x) => checkTensor("matmul", x).shape);
    if (!isFloat(a.dtype) && !isFloat(b.dtype))
      throw new OpfuseError("DTYPE", `matmul: got ${a.dtype} and ${b.dtype}. Cast one to a float.`);
    const refusal = (remedy: string): OpfuseError =>
      new OpfuseError("SHAPE", `matmul: shapes ${show(left)} and ${show(right)} have no product. ${remedy}.`);
    if (left.length === 0 || right.length === 0) throw refusal("Use mul for a single number");
    const [rows, columns] = [left.length > 1 ? left : [1, ...left], right.length > 1 ? right : [...right, 1]];
    if (rows.at(-1) !== columns.at(-2))
      throw refusal(`Rows of ${rows.at(-1)} meet columns of ${columns.at(-2)}: transpose one, or swap them`);

    const batch = broadcastShapes("matmul", rows.slice(0, -2), columns.slice(0, -2));
    const shape = checkShape("matmul", [...batch, ...left.slice(-2, -1), ...right.slice(1).slice(-1)]);
    const dtype = promote("matmul", a.dtype, b.dtype);
    const matrices = (x: Tensor, sizes: Shape): Tensor => reshaped(widened(converted(x, dtype)), sizes);
    const result = reshaped(product(matrices(a, rows), matrices(b, columns), batch), shape);
    return converted(result, dtype) as Tensor<Floating<Promote<A, B>>>;
  },
);
