import type { DType, Tensor } from "@opfuse/core";
import type { Floating } from "@opfuse/core/internal";
import { type Dims, defineReduction, type ReductionOptions } from "../define-fold.js";
import type { OpFunction } from "../definition.js";
import type { Total } from "../operands.js";
import { add, div, maximum, minimum } from "./arithmetic.js";
import { LOG_SUM } from "./log-sum.js";
import { eq, gt, isnan, logicalAnd, logicalOr, lt, where } from "./logic.js";

type SameReduction = OpFunction<
  <D extends DType>(x: Tensor<D>, dim?: Dims, options?: ReductionOptions) => Tensor<D>
>;
type FloatReduction = OpFunction<
  <D extends DType>(x: Tensor<D>, dim?: Dims, options?: ReductionOptions) => Tensor<Floating<D>>
>;
type BoolReduction = OpFunction<(x: Tensor, dim?: Dims, options?: ReductionOptions) => Tensor<"bool">>;
type IndexReduction = OpFunction<(x: Tensor, dim?: number, options?: ReductionOptions) => Tensor<"int32">>;

const ADDITION = {
  commutative: true,
  rounds: true,
  identity: [0],
  combine: ([a]: Tensor[], [b]: Tensor[]) => [add(a, b)],
} as const;

export const sum = defineReduction({
  ...ADDITION,
  name: "sum",
  summary: "The sum. Integers give int64 unless `dtype` says otherwise.",
  promotion: "total",
}) as OpFunction<
  <D extends DType, R extends DType = Total<D>>(
    x: Tensor<D>,
    dim?: Dims,
    options?: ReductionOptions & { dtype?: R },
  ) => Tensor<NoInfer<R>>
>;

export const mean = defineReduction({
  ...ADDITION,
  name: "mean",
  summary: "The arithmetic mean; NaN for no elements.",
  promotion: "float",
  finish: ([total], { count }): Tensor => div(total, count),
}) as FloatReduction;

export const logsumexp = defineReduction({
  ...LOG_SUM,
  name: "logsumexp",
  summary: "`log(sum(exp(x)))`, without overflow.",
  commutative: true,
}) as FloatReduction;

const EXTREME = { commutative: true, needsElements: true } as const;

export const amax = defineReduction({
  ...EXTREME,
  name: "amax",
  summary: "The largest element. NaN wins.",
  identity: [-Infinity],
  combine: ([a], [b]) => [maximum(a, b)],
}) as SameReduction;

export const amin = defineReduction({
  ...EXTREME,
  name: "amin",
  summary: "The smallest element. NaN wins.",
  identity: [Infinity],
  combine: ([a], [b]) => [minimum(a, b)],
}) as SameReduction;

function positionOfExtreme(name: string, word: string, worst: number, beats: typeof gt): IndexReduction {
  return defineReduction({
    ...EXTREME,
    name,
    summary: `The position of the first ${word} element, or of the first NaN. With no \`dim\`, in the flattened tensor.`,
    singleAxis: true,
    identity: [worst, Infinity],
    lift: (x, { position }) => [x, position],
    combine([a, aAt], [b, bAt]) {
      const bIsFirst = lt(bAt, aAt);
      const amongNumbers = logicalOr(beats(b, a), logicalAnd(eq(b, a), bIsFirst));
      const takesB = where(isnan(b), logicalOr(eq(a, a), bIsFirst), amongNumbers);
      return [where(takesB, b, a), where(takesB, bAt, aAt)];
    },
    finish: ([, at]) => at,
  }) as IndexReduction;
}

export const argmax = positionOfExtreme("argmax", "largest", -Infinity, gt);

export const argmin = positionOfExtreme("argmin", "smallest", Infinity, lt);

export const any = defineReduction({
  name: "any",
  summary: "Whether some element is nonzero.",
  promotion: "bool",
  commutative: true,
  identity: [false],
  settlesAt: true,
  combine: ([a], [b]) => [logicalOr(a, b)],
}) as BoolReduction;

export const all = defineReduction({
  name: "all",
  summary: "Whether every element is nonzero.",
  promotion: "bool",
  commutative: true,
  identity: [true],
  settlesAt: false,
  combine: ([a], [b]) => [logicalAnd(a, b)],
}) as BoolReduction;
