import type { DType, Tensor } from "@opfuse/core";
import {
  aBoolean,
  anything,
  checkOptions,
  checkShape,
  checkTensor,
  type Floating,
  isFloat,
  type OpDefinition,
  oneOf,
  sizeOf,
} from "@opfuse/core/internal";
import { checkedNumber, type NumberRule } from "../../arguments/numbers.js";
import { operandDType } from "../../arguments/operands.js";
import { emptyAxesError } from "../../arguments/shapes.js";
import { partOf } from "../../definitions/called-as.js";
import { withOp } from "../../definitions/definition.js";
import {
  along,
  applyOne,
  broadcasted,
  converted,
  permuted,
  reshaped,
  sliced,
  withAnAxis,
} from "../../definitions/structural.js";
import { refuseNamedDim } from "../../folds/fold-arguments.js";
import { checkGroups, type Groups, onlyAxis } from "../../folds/groups.js";
import { type Dims, type ReductionOptions, reducedAxes } from "../../folds/reduction.js";
import { full } from "../creation.js";
import { add, maximum, minimum, sub } from "../elementwise/arithmetic.js";
import { eq, isnan, lt, where } from "../elementwise/logic.js";
import { sum } from "../folds/reductions.js";
import { cumsum } from "../folds/scans.js";
import { concat, gather } from "../movement/indexing.js";
import { INTERPOLATIONS, type Interpolation, interpolated, placesAround } from "./interpolation.js";
import { functionsOf, positionOf, type Q } from "./quantile-position.js";
import { routineOp, widened } from "./routine.js";
import { argsort, sort } from "./sort.js";

export interface QuantileOptions extends ReductionOptions {
  /** What to give between two elements. The default is `"linear"`. */
  interpolation?: Interpolation;
}

const aShare: NumberRule = {
  expected: "a number from 0 to 1, or a list of them",
  holds: (q) => q >= 0 && q <= 1,
};

const selectOp = (documentation: Pick<OpDefinition, "name" | "signature" | "summary">): OpDefinition =>
  routineOp("select", {
    ...documentation,
    decompose: ([x, places], { dim = 0 }) => [gather(sort(x, dim).values, dim, places)],
  });

/** The quantiles of each line, along `dim`. */
function ofLines(
  op: OpDefinition,
  x: Tensor,
  qs: readonly Q[],
  dim: number,
  options: QuantileOptions,
): Tensor {
  const { interpolation = "linear", skipNaN } = options;
  const oneLine = x.shape.map(() => 1);
  const end = x.shape[dim] - 1;
  const last = skipNaN ? maximum(sub(sum(eq(x, x), dim, { keepDims: true, dtype: "int32" }), 1), 0) : end;
  const position = positionOf(functionsOf(qs, oneLine.with(dim, qs.length)), last, x.dtype);
  const around = placesAround(position, interpolation);
  // NaN is greatest, so a line has one if its last place does.
  const places = concat(skipNaN ? around : [...around, full(oneLine, end, { dtype: "int32" })], dim);
  const shape = checkShape(op.name, x.shape.with(dim, places.shape[dim]));
  const selected = applyOne(op, [x, broadcasted(places, shape)], { dim }, x.dtype, shape);

  const ends = around.map((_, at) => sliced(selected, dim, at * qs.length, qs.length, 1));
  const result = interpolated(ends, position, interpolation);
  return skipNaN ? result : where(isnan(sliced(selected, dim, shape[dim] - 1, 1, 1)), Number.NaN, result);
}

/** The quantiles of each group along `dim`, after the `listed` axis of `qs`, if any. */
function ofGroups(
  who: string,
  x: Tensor,
  qs: readonly Q[],
  listed: readonly number[],
  dim: number,
  by: Groups,
  options: QuantileOptions,
): Tensor {
  const { interpolation = "linear", skipNaN } = options;
  // The second sort is stable, so each group stays in order.
  const { values, indices } = sort(x, dim);
  const ids = gather(along(by.ids, dim, x.shape), dim, partOf(who, indices));
  const order = argsort(ids, dim);

  const sizes = sum(full(by.ids.shape, true), 0, { by, dtype: "int32" });
  const counts = sum(eq(x, x), dim, { by, dtype: "int32" });
  const starts = along(sub(cumsum(sizes, 0, { dtype: "int32" }), sizes), dim, counts.shape);
  const ofQ = functionsOf(qs, [...listed, ...x.shape.map(() => 1)]);
  const position = positionOf(ofQ, maximum(sub(counts, 1), 0), x.dtype);
  const pick = (source: Tensor, index: Tensor): Tensor =>
    gather(broadcasted(source, [...listed, ...x.shape]), listed.length + dim, index);
  const ends = placesAround(position, interpolation).map((place) =>
    pick(values, pick(order, minimum(add(starts, place), x.shape[dim] - 1))),
  );
  const needed = skipNaN ? 1 : along(maximum(sizes, 1), dim, counts.shape);
  return where(lt(counts, needed), Number.NaN, interpolated(ends, position, interpolation));
}

function quantiles(
  op: OpDefinition,
  x: Tensor,
  q: Q | readonly Q[],
  dim: unknown,
  options: QuantileOptions,
): Tensor {
  const { name } = op;
  const qs = (Array.isArray(q) ? Array.from(q) : [q]).map((each) => checkedNumber(name, "q", each, aShare));
  const dims = reducedAxes({ name }, dim, x.shape);
  const dtype = operandDType(name, "float", [x]);
  const input = widened(converted(withAnAxis(x), dtype));
  const listed = Array.isArray(q) ? [qs.length] : [];
  const by =
    options.by === undefined ? undefined : checkGroups(name, options.by, input.shape[onlyAxis(name, dims)]);
  const left = by ? [by.count] : options.keepDims ? [1] : [];
  const kept = (by ? input : x).shape.flatMap((size, axis) => (dims.includes(axis) ? left : size));
  const shape = checkShape(name, [...listed, ...kept]);

  const length = sizeOf(dims.map((axis) => input.shape[axis]));
  if (length === 0 && !options.skipNaN && !by) throw emptyAxesError(name, dims, x.shape);
  if (length === 0 || qs.length === 0) return full(shape, Number.NaN, { dtype });
  if (by) return converted(ofGroups(name, input, qs, listed, dims[0], by, options), dtype);

  // The reduced axes become one, where the first of them is.
  const [first] = dims;
  const others = [...input.shape.keys()].filter((axis) => !dims.includes(axis));
  const merged = others.map((axis) => input.shape[axis]).toSpliced(first, 0, length);
  const lines = reshaped(permuted(input, others.toSpliced(first, 0, ...dims)), merged);
  const result = ofLines(op, lines, qs, first, { ...options, skipNaN: options.skipNaN && isFloat(x.dtype) });
  const qFirst =
    listed.length > 0 ? permuted(result, [first, ...[...merged.keys()].toSpliced(first, 1)]) : result;
  return converted(reshaped(qFirst, shape), dtype);
}

const SHARED_OPTIONS = { keepDims: aBoolean, skipNaN: aBoolean, by: anything };

const quantileOp = selectOp({
  name: "quantile",
  signature: "(x, q, dim?, { interpolation?, keepDims?, skipNaN?, by? })",
  summary:
    "The value below which the share `q` of the elements lies. A list of `q` adds a first axis. NaN wins.",
});

/** The `q` quantile along `dim`, or of everything, as a float. A list of `q` adds a first axis. NaN wins, unless `skipNaN`. */
export const quantile = withOp(
  quantileOp,
  <D extends DType>(
    x: Tensor<D>,
    q: Q | readonly Q[],
    dim?: Dims,
    options?: QuantileOptions,
  ): Tensor<Floating<D>> => {
    checkTensor("quantile", x);
    refuseNamedDim("quantile", ["x", "q"], dim, ["dim?"]);
    checkOptions("quantile", options, { interpolation: oneOf(INTERPOLATIONS), ...SHARED_OPTIONS });
    return quantiles(quantileOp, x, q, dim, options ?? {}) as Tensor<Floating<D>>;
  },
);

const medianOp = selectOp({
  name: "median",
  signature: "(x, dim?, { keepDims?, skipNaN?, by? })",
  summary: "The 0.5 quantile, so of an even count it is halfway between the middle two.",
});

/** The 0.5 quantile along `dim`, or of everything. Of an even count it is halfway between the middle two. */
export const median = withOp(
  medianOp,
  <D extends DType>(x: Tensor<D>, dim?: Dims, options?: ReductionOptions): Tensor<Floating<D>> => {
    checkTensor("median", x);
    refuseNamedDim("median", ["x"], dim, ["dim?"]);
    checkOptions("median", options, SHARED_OPTIONS);
    return quantiles(medianOp, x, 0.5, dim, options ?? {}) as Tensor<Floating<D>>;
  },
);
