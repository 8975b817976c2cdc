import { type DType, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import {
  aBoolean,
  checkOptions,
  checkShape,
  checkTensor,
  type Floating,
  isFloat,
  lateNumberOf,
  mapNumber,
  type OpDefinition,
  oneOf,
  Scalar,
  show,
  sizeOf,
} from "@opfuse/core/internal";
import { withOp } from "../../definition.js";
import { refuseNamedDim } from "../../fold-arguments.js";
import { checkedNumber, type NumberRule } from "../../number-option.js";
import { operandDType } from "../../operands.js";
import { type Dims, type ReductionOptions, reducedAxes } from "../../reduction.js";
import {
  applyOne,
  broadcasted,
  converted,
  filled,
  numberOperand,
  permuted,
  reshaped,
  sliced,
  withAnAxis,
} from "../../structural.js";
import { add, maximum, mul, sub } from "../arithmetic.js";
import { bitwiseAnd, bitwiseRightShift } from "../bitwise.js";
import { isfinite } from "../classes.js";
import { full } from "../creation.js";
import { concat, gather } from "../indexing.js";
import { eq, isnan, logicalAnd, logicalOr, lt, where } from "../logic.js";
import { sum } from "../reductions.js";
import { type OfQ, type Position, positionOf } from "./quantile-position.js";
import { hostVector, routineOp, widened } from "./routine.js";
import { sort } from "./sort.js";

const INTERPOLATIONS = ["linear", "lower", "higher", "nearest", "midpoint"] as const;
type Interpolation = (typeof INTERPOLATIONS)[number];
type Q = number | Scalar;

export interface QuantileOptions extends ReductionOptions {
  /** What to give between two elements. The default is `"linear"`. */
  interpolation?: Interpolation;
}

const aShare: NumberRule = {
  expected: "a number from 0 to 1, or a list of them",
  holds: (q) => q >= 0 && q <= 1,
};

/** Gives tensors of `shape`, which has one element for each of `qs`. */
function functionsOf(qs: readonly Q[], shape: Shape): OfQ {
  return (label, dtype, compute) => {
    if (qs.length > 1 && qs.every((q) => typeof q === "number"))
      return reshaped(hostVector(qs.map(compute), dtype), shape);
    const numbers = qs.map((q) => {
      const value = mapNumber(q instanceof Scalar ? lateNumberOf(q) : q, label, (each) =>
        compute(Number(each)),
      );
      return numberOperand("quantile", value, dtype);
    });
    if (qs.length === 1) return filled(shape, numbers[0]);
    return reshaped(
      concat(
        numbers.map((number) => filled([1], number)),
        0,
      ),
      shape,
    );
  };
}

/** The one place whose element is the quantile, or the two that it lies between. */
function placesAround({ halves, rest }: Position, interpolation: Interpolation): Tensor[] {
  const lower = converted(bitwiseRightShift(halves, 1), "int32");
  const isPastHalf = bitwiseAnd(halves, 1);
  const nextIf = (condition: Tensor): Tensor => add(lower, condition);
  const higher = nextIf(logicalOr(isPastHalf, rest));
  const nearest = nextIf(logicalAnd(isPastHalf, logicalOr(rest, bitwiseAnd(lower, 1))));
  return interpolation === "linear" || interpolation === "midpoint"
    ? [lower, higher]
    : [{ lower, higher, nearest }[interpolation]];
}

/** From the nearer end, so that it never passes either. An infinite gap needs the form that has no subtraction. */
function interpolated(
  [a, b]: readonly Tensor[],
  { halves, rest }: Position,
  interpolation: Interpolation,
): Tensor {
  if (!b) return a;
  const weight =
    interpolation === "midpoint"
      ? full([], 0.5, { dtype: a.dtype })
      : mul(add(bitwiseAnd(halves, 1), rest), 0.5);
  const [gap, left] = [sub(b, a), sub(1, weight)];
  const between = where(lt(weight, 0.5), add(a, mul(gap, weight)), sub(b, mul(gap, left)));
  const weighted = add(mul(a, maximum(left, 2 ** -24)), mul(b, weight));
  return where(isfinite(gap), between, where(eq(a, b), a, weighted));
}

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
  const kept = x.shape.flatMap((size, axis) => (!dims.includes(axis) ? size : options.keepDims ? 1 : []));
  const shape = checkShape(name, [...listed, ...kept]);

  const length = sizeOf(dims.map((axis) => input.shape[axis]));
  if (length === 0 && !options.skipNaN) {
    throw new OpfuseError(
      "SHAPE",
      `${name}: axes ${show(dims)} of shape ${show(x.shape)} hold no elements, so there is no answer. Reduce axes that are not empty.`,
    );
  }
  if (length === 0 || qs.length === 0) return full(shape, Number.NaN, { dtype });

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

const SHARED_OPTIONS = { keepDims: aBoolean, skipNaN: aBoolean };

const quantileOp = selectOp({
  name: "quantile",
  signature: "(x, q, dim?, { interpolation?, keepDims?, skipNaN? })",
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
  signature: "(x, dim?, { keepDims?, skipNaN? })",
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
