// Scans and reductions: their arguments, axes and edge cases.
import { type DType, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import {
  type Attrs,
  aBoolean,
  aFunction,
  anything,
  checkDim,
  checkDistinctDims,
  checkDType,
  checkShape,
  checkTensor,
  type OptionRule,
  show,
  sizeOf,
} from "@opfuse/core/internal";
import {
  type Choices,
  type Chosen,
  checkDefinition,
  type NoChoices,
  type OpFunction,
  type OptionReader,
  optionReader,
  signatureOf,
  withOp,
} from "./definition.js";
import { type FoldDefinition, FoldOp, type FoldResult, withOneInput } from "./fold.js";
import { operandDType } from "./operands.js";
import { converted, permuted, reshaped, sliced, withAnAxis } from "./structural.js";

export interface ScanDefinition<R extends FoldResult = FoldResult, C extends Choices = Choices>
  extends FoldDefinition<C> {
  /** The result at a position, from the state up to it; by default the state's first element. */
  finish?(state: Tensor[], context: { options: Chosen<C> }): R;
}

export interface ReductionDefinition<R extends FoldResult = FoldResult, C extends Choices = Choices>
  extends FoldDefinition<C> {
  /** The result, from the state of all `count` elements; by default the state's first element. */
  finish?(state: Tensor[], context: { count: Tensor<"int32">; options: Chosen<C> }): R;
  /** The order of `combine`'s arguments does not matter. Without this the reduction runs as a scan, more slowly. */
  readonly commutative?: boolean;
  /** Reducing no elements is a `SHAPE` error. */
  readonly needsElements?: boolean;
  /** `dim` may not be a list. */
  readonly singleAxis?: boolean;
  /** For a state of one bool: the value that nothing can change, at which the sweep may stop. */
  readonly settlesAt?: boolean;
}

export interface ScanOptions {
  reverse?: boolean;
}
export interface ReductionOptions {
  keepDims?: boolean;
}
export type Dims = number | readonly number[];

export type ScanOp<R = Tensor, C extends Choices = NoChoices> = OpFunction<
  (x: Tensor, dim: number, options?: ScanOptions & Partial<Chosen<C>> & { dtype?: DType }) => R
>;
export type ReductionOp<R = Tensor, C extends Choices = NoChoices> = OpFunction<
  (x: Tensor, dim?: Dims, options?: ReductionOptions & Partial<Chosen<C>> & { dtype?: DType }) => R
>;

function checkFold(who: string, definition: object, more: Record<string, OptionRule>): void {
  const identity = {
    expected: "a list of numbers, bigints or booleans",
    accepts: (list: unknown) =>
      Array.isArray(list) &&
      list.length > 0 &&
      list.every((item) => ["number", "bigint", "boolean"].includes(typeof item)),
  };
  const optional = { lift: aFunction, finish: aFunction, rounds: aBoolean, ...more };
  checkDefinition(who, definition, { identity, combine: aFunction }, optional);
}

function foldOptions(
  { name, options, promotion }: FoldDefinition,
  flag: "reverse" | "keepDims",
): OptionReader {
  return optionReader(name, options, { [flag]: aBoolean, ...(promotion === "total" && { dtype: anything }) });
}

function foldInput({ name, promotion = "common" }: FoldDefinition, x: Tensor, dtype: unknown): Tensor {
  return withAnAxis(
    converted(x, dtype === undefined ? operandDType(name, promotion, [x]) : checkDType(name, dtype)),
  );
}

/** Defines an inclusive scan from an identity and an associative combiner. */
export function defineScan<R extends FoldResult = Tensor, const C extends Choices = NoChoices>(
  definition: ScanDefinition<R, C>,
): ScanOp<R, C> {
  checkFold("defineScan", definition, {});
  const general = definition as ScanDefinition;
  const reader = foldOptions(general, "reverse");
  const scan = new FoldOp("scan", signatureOf(["x", "dim"], reader), withOneInput(general));
  const { name } = definition;

  return withOp(scan.op, (x, dim, options) => {
    const { shape } = checkTensor(name, x);
    const attrs = {
      dim: checkDim(name, dim, shape),
      ...reader.read(options),
      reverse: options?.reverse ?? false,
    };
    const input = foldInput(general, x, options?.dtype);
    return scan.apply([input], attrs, input.shape, (result) => reshaped(result, shape)) as R;
  });
}

function reducedAxes({ name, singleAxis }: ReductionDefinition, dim: unknown, shape: Shape): number[] {
  const isList = Array.isArray(dim) && !singleAxis;
  // An empty list means every axis, as it does for PyTorch's sum.
  if (dim === undefined || dim === null || (isList && dim.length === 0))
    return shape.length > 0 ? [...shape.keys()] : [0];
  return checkDistinctDims(name, isList ? dim : [dim], shape).sort((a, b) => a - b);
}

/** Keeps the elements in order by scanning them as one axis and taking the last result. */
function reduceInOrder(
  scan: FoldOp,
  x: Tensor,
  dims: readonly number[],
  options: Attrs,
  shape: Shape,
): FoldResult {
  const kept = [...x.shape.keys()].filter((dim) => !dims.includes(dim));
  const count = sizeOf(dims.map((dim) => x.shape[dim]));
  const rows = reshaped(permuted(x, [...kept, ...dims]), [sizeOf(shape), count]);
  const last = (result: Tensor): Tensor => reshaped(sliced(result, 1, count - 1, 1, 1), shape);
  return scan.apply([rows], { dim: 1, ...options, reverse: false }, rows.shape, last);
}

/** Defines a reduction from an identity and an associative combiner. */
export function defineReduction<R extends FoldResult = Tensor, const C extends Choices = NoChoices>(
  definition: ReductionDefinition<R, C>,
): ReductionOp<R, C> {
  const flags = { commutative: aBoolean, needsElements: aBoolean, singleAxis: aBoolean, settlesAt: aBoolean };
  checkFold("defineReduction", definition, flags);
  const general = definition as ReductionDefinition;
  const reader = foldOptions(general, "keepDims");
  const signature = signatureOf(["x", "dim?"], reader);
  const reduction = new FoldOp("reduce", signature, withOneInput(general));
  const ordered = definition.commutative ? undefined : new FoldOp("scan", signature, withOneInput(general));
  const { name } = definition;

  return withOp(reduction.op, (x, dim, options) => {
    const dims = reducedAxes(general, dim, checkTensor(name, x).shape);
    const own = reader.read(options);
    const input = foldInput(general, x, options?.dtype);
    const collapsed = (shape: Shape): Shape => shape.map((size, axis) => (dims.includes(axis) ? 1 : size));
    const shape = checkShape(
      name,
      options?.keepDims ? collapsed(x.shape) : x.shape.filter((_, axis) => !dims.includes(axis)),
    );

    if (dims.some((axis) => input.shape[axis] === 0)) {
      if (!definition.needsElements) return reduction.applyToNothing(input.dtype, own, shape) as R;
      throw new OpfuseError(
        "SHAPE",
        `${name}: axes ${show(dims)} of shape ${show(x.shape)} hold no elements, so there is no answer. Reduce axes that are not empty.`,
      );
    }
    if (ordered) return reduceInOrder(ordered, input, dims, own, shape) as R;
    return reduction.apply([input], { dims, ...own }, collapsed(input.shape), (result) =>
      reshaped(result, shape),
    ) as R;
  });
}
