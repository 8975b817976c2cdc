import type { DType, Shape, Tensor } from "@opfuse/core";
import {
  aBoolean,
  anything,
  around,
  checkOptions,
  checkShape,
  checkTensor,
  type Floating,
  isFloat,
  MAX_RANK,
  type OpDefinition,
  oneOf,
  sizeOf,
} from "@opfuse/core/internal";
import { checkedNumber, type NumberRule } from "../../arguments/numbers.js";
import { operandDType } from "../../arguments/operands.js";
import { emptyAxesError } from "../../arguments/shapes.js";
import { withOp } from "../../definitions/definition.js";
import {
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
import { maximum, minimum, sub } from "../elementwise/arithmetic.js";
import { eq, isnan, where } from "../elementwise/logic.js";
import { sum } from "../folds/reductions.js";
import { concat, gather } from "../movement/indexing.js";
import { INTERPOLATIONS, type Interpolation, interpolated, placesAround } from "./interpolation.js";
import { functionsOf, positionOf, type Q } from "./quantile-position.js";
import { routineOp, widened } from "./routine.js";
import { selectByOp } from "./select-by.js";
import { sort } from "./sort.js";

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

/** Lines along `dim`, in which to find quantiles. */
interface Sample {
  readonly dim: number;
  /** With any size at `dim`. */
  readonly shape: Shape;
  readonly dtype: DType;
  /** The last place of each, and that of its last number. */
  readonly end: Tensor | number;
  lastNumber(): Tensor;
  /** What a sort would put at `places`. */
  select(places: Tensor): Tensor;
}

/** The quantiles of each line, along `dim`. */
function ofSample(sample: Sample, qs: readonly Q[], options: QuantileOptions): Tensor {
  const { interpolation = "linear", skipNaN } = options;
  const { dim, end } = sample;
  const oneLine = sample.shape.map(() => 1);
  const ofQ = functionsOf(qs, oneLine.with(dim, qs.length));
  const position = positionOf(ofQ, skipNaN ? sample.lastNumber() : end, sample.dtype);
  const sides = placesAround(position, interpolation);
  // NaN is greatest, so a line has one if its last place does.
  const atEnd = typeof end === "number" ? full(oneLine, end, { dtype: "int32" }) : end;
  const selected = sample.select(concat(skipNaN ? sides : [...sides, atEnd], dim));

  const ends = sides.map((_, at) => sliced(selected, dim, at * qs.length, qs.length, 1));
  const result = interpolated(ends, position, interpolation);
  if (skipNaN) return result;
  return where(isnan(sliced(selected, dim, selected.shape[dim] - 1, 1, 1)), Number.NaN, result);
}

const lastOf = (size: Tensor): Tensor => maximum(sub(size, 1), 0);

const wholeLines = (op: OpDefinition, x: Tensor, dim: number): Sample => ({
  dim,
  shape: x.shape,
  dtype: x.dtype,
  end: x.shape[dim] - 1,
  lastNumber: () => lastOf(sum(eq(x, x), dim, { keepDims: true, dtype: "int32" })),
  select(places) {
    const shape = checkShape(op.name, x.shape.with(dim, places.shape[dim]));
    return applyOne(op, [x, broadcasted(places, shape)], { dim }, x.dtype, shape);
  },
});

/** The groups go along `dim`, and their quantiles along a new axis after it. */
function ofGroups(
  who: string,
  x: Tensor,
  qs: readonly Q[],
  dim: number,
  by: Groups,
  options: QuantileOptions,
): Tensor {
  const shape = x.shape.toSpliced(dim, 1, by.count, 1);
  const oneLine = x.shape.map(() => 1);
  const sizes = sum(full(by.ids.shape, true), 0, { by, dtype: "int32" });
  const sizeOfEach = reshaped(sizes, oneLine.toSpliced(dim, 1, by.count, 1));
  const sample: Sample = {
    dim: dim + 1,
    shape,
    dtype: x.dtype,
    end: lastOf(sizeOfEach),
    // Borrowed ids may change between the two counts.
    lastNumber: () =>
      lastOf(minimum(reshaped(sum(eq(x, x), dim, { by, dtype: "int32" }), shape), sizeOfEach)),
    select(places) {
      const apart = checkShape(who, shape.with(dim + 1, places.shape[dim + 1]));
      const together = x.shape.with(dim, by.count * apart[dim + 1]);
      const shared = [by.ids, sizes].map((vector) => reshaped(vector, oneLine.with(dim, vector.shape[0])));
      const inputs = [x, ...shared, reshaped(broadcasted(places, apart), together)];
      return reshaped(applyOne(selectByOp(who), inputs, { dim }, x.dtype, together), apart);
    },
  };
  return where(eq(sizeOfEach, 0), Number.NaN, ofSample(sample, qs, options));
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

  const [first] = dims;
  const settings = { ...options, skipNaN: options.skipNaN && isFloat(x.dtype) };
  function withQFirst(result: Tensor, axis: number): Tensor {
    const axes = [axis, ...[...result.shape.keys()].toSpliced(axis, 1)];
    return converted(reshaped(listed.length > 0 ? permuted(result, axes) : result, shape), dtype);
  }
  if (by) {
    // It needs room for one more axis.
    const [lines, axis] =
      input.shape.length < MAX_RANK
        ? [input, first]
        : [reshaped(input, around(input.shape, first).map(sizeOf)), 1];
    return withQFirst(ofGroups(name, lines, qs, axis, by, settings), axis + 1);
  }

  // The reduced axes become one, where the first of them is.
  const others = [...input.shape.keys()].filter((axis) => !dims.includes(axis));
  const merged = others.map((axis) => input.shape[axis]).toSpliced(first, 0, length);
  const lines = reshaped(permuted(input, others.toSpliced(first, 0, ...dims)), merged);
  return withQFirst(ofSample(wholeLines(op, lines, first), qs, settings), first);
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
