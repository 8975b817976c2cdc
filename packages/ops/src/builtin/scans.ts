import type { DType, Tensor } from "@opfuse/core";
import type { Floating } from "@opfuse/core/internal";
import { defineScan, type ScanOptions } from "../define-fold.js";
import type { OpFunction } from "../definition.js";
import type { Total } from "../operands.js";
import { add, mul } from "./arithmetic.js";
import { cast } from "./creation.js";
import { LOG_SUM } from "./log-sum.js";
import { ge, isnan, le, logicalOr, where } from "./logic.js";

type ExtremeScan = OpFunction<
  <D extends DType, I extends "int32" | "int64" = "int32">(
    x: Tensor<D>,
    dim: number,
    options?: ScanOptions & { indexDtype?: I },
  ) => { values: Tensor<D>; indices: Tensor<I> }
>;

function runningExtreme(name: string, word: string, worst: number, reaches: typeof ge): ExtremeScan {
  return defineScan({
    name,
    summary: `The running ${word} and its position, as \`{ values, indices }\`. The last tie wins, and NaN sticks.`,
    options: { indexDtype: ["int32", "int64"] },
    identity: [worst, 0],
    lift: (x, { position }) => [x, position],
    combine([best, bestAt], [next, nextAt]) {
      const replaces = logicalOr(reaches(next, best), isnan(next));
      return [where(replaces, next, best), where(replaces, nextAt, bestAt)];
    },
    finish: ([values, at], { options }) => ({ values, indices: cast(at, options.indexDtype) }),
  }) as ExtremeScan;
}

export const cummax = runningExtreme("cummax", "maximum", -Infinity, ge);

export const cummin = runningExtreme("cummin", "minimum", Infinity, le);

type TotalScan = OpFunction<
  <D extends DType, R extends DType = Total<D>>(
    x: Tensor<D>,
    dim: number,
    options?: ScanOptions & { dtype?: R },
  ) => Tensor<NoInfer<R>>
>;

export const cumsum = defineScan({
  name: "cumsum",
  summary: "The running sum. Integers give int64 unless `dtype` says otherwise.",
  promotion: "total",
  rounds: true,
  identity: [0],
  combine: ([a], [b]) => [add(a, b)],
}) as TotalScan;

export const cumprod = defineScan({
  name: "cumprod",
  summary: "The running product. Integers give int64 unless `dtype` says otherwise.",
  promotion: "total",
  rounds: true,
  identity: [1],
  combine: ([a], [b]) => [mul(a, b)],
}) as TotalScan;

export const logcumsumexp = defineScan({
  ...LOG_SUM,
  name: "logcumsumexp",
  summary: "`log(cumsum(exp(x)))`, without overflow.",
}) as OpFunction<<D extends DType>(x: Tensor<D>, dim: number, options?: ScanOptions) => Tensor<Floating<D>>>;
