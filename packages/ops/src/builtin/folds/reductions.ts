import type { DType, Tensor } from "@opfuse/core";
import { type Floating, isFloat } from "@opfuse/core/internal";
import type { Total } from "../../arguments/operands.js";
import type { OpFunction } from "../../definitions/definition.js";
import { type Dims, type ReductionOptions, reductionOp } from "../../folds/reduction.js";
import { rare } from "../../numerics/intrinsics.js";
import { add, div, maximum, minimum } from "../elementwise/arithmetic.js";
import { eq, gt, isnan, logicalAnd, logicalNot, logicalOr, lt, where } from "../elementwise/logic.js";
import { LOG_SUM } from "./log-sum.js";
import { PRODUCT } from "./product.js";

type SameReduction = OpFunction<
  <D extends DType>(x: Tensor<D>, dim?: Dims, options?: ReductionOptions) => Tensor<D>
>;
export type FloatReduction = OpFunction<
  <D extends DType>(x: Tensor<D>, dim?: Dims, options?: ReductionOptions) => Tensor<Floating<D>>
>;
type BoolReduction = OpFunction<(x: Tensor, dim?: Dims, options?: ReductionOptions) => Tensor<"bool">>;
type IndexReduction = OpFunction<(x: Tensor, dim?: number, options?: ReductionOptions) => Tensor<"int32">>;

const ADDITION = {
  commutative: true,
  rounds: true,
  spreadsNaN: true,
  identity: [0],
  combine: ([a]: Tensor[], [b]: Tensor[]) => [add(a, b)],
} as const;

export type TotalReduction = OpFunction<
  <D extends DType, R extends DType = Total<D>>(
    x: Tensor<D>,
    dim?: Dims,
    options?: ReductionOptions & { dtype?: R },
  ) => Tensor<NoInfer<R>>
>;

/** The sum along `dim`, or of everything. Integers give int64 unless `dtype` says otherwise. */
export const sum = reductionOp({
  ...ADDITION,
  name: "sum",
  summary: "The sum. Integers give int64 unless `dtype` says otherwise.",
  promotion: "total",
}) as TotalReduction;

/** The product along `dim`, or of everything. Integers give int64 unless `dtype` says otherwise. */
export const prod = reductionOp({
  ...PRODUCT,
  name: "prod",
  summary: "The product. Integers give int64 unless `dtype` says otherwise.",
  commutative: true,
  spreadsNaN: true,
}) as TotalReduction;

/** The arithmetic mean along `dim`, or of everything; NaN for no elements. */
export const mean = reductionOp({
  ...ADDITION,
  name: "mean",
  summary: "The arithmetic mean; NaN for no elements.",
  promotion: "float",
  finish: ([total], { count }): Tensor => div(total, count),
}) as FloatReduction;

/** `log(sum(exp(x)))` along `dim`, or of everything, without overflow. */
export const logsumexp = reductionOp({
  ...LOG_SUM,
  name: "logsumexp",
  summary: "`log(sum(exp(x)))`, without overflow.",
  commutative: true,
}) as FloatReduction;

const EXTREME = {
  commutative: true,
  needsElements: true,
  spreadsNaN: true,
  ofNothing: ({ dtype }: Tensor) => (isFloat(dtype) ? Number.NaN : undefined),
} as const;

/** The largest element along `dim`, or of all. NaN wins, unless `skipNaN`. */
export const amax = reductionOp({
  ...EXTREME,
  name: "amax",
  computes: "max",
  summary: "The largest element. NaN wins.",
  identity: [-Infinity],
  combine: ([a], [b]) => [maximum(a, b)],
}) as SameReduction;

/** The smallest element along `dim`, or of all. NaN wins, unless `skipNaN`. */
export const amin = reductionOp({
  ...EXTREME,
  name: "amin",
  computes: "min",
  summary: "The smallest element. NaN wins.",
  identity: [Infinity],
  combine: ([a], [b]) => [minimum(a, b)],
}) as SameReduction;

function positionOfExtreme(name: string, word: string, worst: number, beats: typeof gt): IndexReduction {
  return reductionOp({
    name,
    summary: `The position of the first ${word} element, or of the first NaN. With no \`dim\`, in the flattened tensor.`,
    commutative: true,
    needsElements: true,
    singleAxis: true,
    locates: true,
    ofNothing: () => -1,
    identity: [worst, Infinity],
    lift: ([x], { position }) => [x, position],
    combine([a, aAt], [b, bAt]) {
      const bIsFirst = lt(bAt, aAt);
      const amongNumbers = logicalOr(beats(b, a), logicalAnd(eq(b, a), bIsFirst));
      const inAnyCase = where(isnan(b), logicalOr(eq(a, a), bIsFirst), amongNumbers);
      // Floats are seldom tied or NaN, and then one comparison decides.
      const neitherBeats = logicalAnd(logicalNot(beats(b, a)), logicalNot(beats(a, b)));
      const takesB = isFloat(a.dtype) ? rare(neitherBeats, inAnyCase, beats(b, a)) : inAnyCase;
      return [where(takesB, b, a), where(takesB, bAt, aAt)];
    },
    finish: ([, at]) => at,
  }) as IndexReduction;
}

/** The position of the first largest element along `dim`, or in the flattened tensor. */
export const argmax = positionOfExtreme("argmax", "largest", -Infinity, gt);

/** The position of the first smallest element along `dim`, or in the flattened tensor. */
export const argmin = positionOfExtreme("argmin", "smallest", Infinity, lt);

/** Whether some element along `dim`, or anywhere, is nonzero. */
export const any = reductionOp({
  name: "any",
  summary: "Whether some element is nonzero.",
  promotion: "bool",
  commutative: true,
  identity: [false],
  settlesAt: true,
  combine: ([a], [b]) => [logicalOr(a, b)],
}) as BoolReduction;

/** Whether every element along `dim`, or anywhere, is nonzero. */
export const all = reductionOp({
  name: "all",
  summary: "Whether every element is nonzero.",
  promotion: "bool",
  commutative: true,
  identity: [true],
  settlesAt: false,
  combine: ([a], [b]) => [logicalAnd(a, b)],
}) as BoolReduction;
