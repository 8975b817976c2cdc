// Ops that move elements along an axis.
import { DTYPES, type DType, isTensor, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import { anything, checkOptions, checkShape, createOp, isFloat } from "@opfuse/core/internal";
import { reachAlong } from "../../arguments/endless.js";
import { aCount, checkedSize, type NumberRule } from "../../arguments/numbers.js";
import { checkOperand, type WeakNumber } from "../../arguments/operands.js";
import { checkHasAnAxis } from "../../arguments/shapes.js";
import { withOp } from "../../definitions/definition.js";
import { plainOp } from "../../definitions/plain-op.js";
import { along, applyOne, reshaped, withAnAxis } from "../../definitions/structural.js";
import { constant } from "../../folds/fold.js";
import { asFoldInput, checkAxisOf, checkStarts } from "../../folds/fold-arguments.js";
import { checkGroups, type Groups, hasSparseGroups, picked, SortedGroups } from "../../folds/groups.js";
import type { SegmentOptions } from "../../folds/scan.js";
import { arange } from "../creation.js";
import { maximum, sub } from "../elementwise/arithmetic.js";
import { clamp } from "../elementwise/clamp.js";
import { eq, lt, ne, where } from "../elementwise/logic.js";
import { cumsum } from "../folds/scans.js";
import { concat, gather } from "../movement/indexing.js";
import { slice } from "../movement/views.js";

const aWholeNumber: NumberRule = { expected: "a whole number", holds: Number.isInteger };

const shiftOp = createOp({
  name: "shift",
  signature: "(x, dim, n, { fill?, starts?, by? })",
  summary:
    "Moves each element `n` positions later, or earlier if negative. `fill` is NaN for floats, else 0.",
  kind: "composite",
  pattern: "shift",
  dtypes: DTYPES,
  decompose([x, fill], attrs) {
    const { dim, by } = attrs as { dim: number; by: number };
    const size = x.shape[dim];
    const source = sub(arange(size), by);
    const nearest = clamp(source, 0, size - 1);
    const moved = gather(x, dim, along(nearest, dim, x.shape));
    return [where(along(eq(source, nearest), dim, x.shape), moved, fill)];
  },
});

type GroupedShift = { dim: number; count: number; by: number };

const originsByOp = createOp({
  ...shiftOp,
  pattern: "originsBy",
  prefersDecomposition: hasSparseGroups,
  decompose([ids], attrs) {
    const { count, by } = attrs as GroupedShift;
    const groups = new SortedGroups("shift { by }", { ids, count });
    const moved = (vector: Tensor): Tensor => shifted(vector, 0, by, constant(-1, "int32", ids.shape));
    const sorted = where(eq(moved(groups.ids), groups.ids), moved(groups.origins), -1);
    return [gather(sorted, 0, groups.places)];
  },
});

const shiftByOp = createOp({
  ...shiftOp,
  pattern: "shiftBy",
  decompose([x, fill, ids], attrs) {
    const { dim, count, by } = attrs as GroupedShift;
    const origins = applyOne(originsByOp, [ids], { dim: 0, count, by }, "int32", ids.shape);
    return [where(along(lt(origins, 0), dim, x.shape), fill, picked(x, dim, maximum(origins, 0)))];
  },
});

function shifted(x: Tensor, dim: number, by: number, fill: Tensor, groups?: Groups): Tensor {
  if (groups)
    return applyOne(shiftByOp, [x, fill, groups.ids], { dim, count: groups.count, by }, x.dtype, x.shape);
  if (by === 0) return x;
  return Math.abs(by) >= reachAlong(x.shape[dim])
    ? fill
    : applyOne(shiftOp, [x, fill], { dim, by }, x.dtype, x.shape);
}

/** A border's value, everywhere in `shape`. It must fit `dtype`, which it never changes. */
function border(who: string, name: string, value: unknown, dtype: DType, shape: Shape): Tensor {
  const number = checkOperand(who, value);
  if (!isTensor(number)) return asFoldInput(who, number, dtype, shape);
  throw new OpfuseError("DTYPE", `${who}: ${name} is a tensor. Give a number.`);
}

export interface ShiftOptions extends SegmentOptions {
  /** For the positions that nothing moves to. The default is NaN for floats, and 0 otherwise. */
  fill?: WeakNumber;
}

/** Moves each element `n` positions later along `dim`, or earlier if `n` is negative. The shape stays. */
export const shift = withOp(
  shiftOp,
  <D extends DType>(x: Tensor<D>, dim: number, n: number, options?: ShiftOptions): Tensor<D> => {
    const axis = checkAxisOf("shift", x, dim, ["dim", "n"]);
    const by = checkedSize("shift", "n", n, aWholeNumber);
    checkOptions("shift", options, { fill: anything, starts: anything, by: anything });
    const { fill = isFloat(x.dtype) ? Number.NaN : 0, starts } = options ?? {};
    const input = withAnAxis(x);
    const filler = border("shift", "fill", fill, x.dtype, input.shape);
    const groups = checkGroups("shift", options?.by, input.shape[axis]);
    const moved = shifted(input, axis, by, filler, groups);
    if (starts === undefined) return reshaped(moved, x.shape) as Tensor<D>;

    const segment = cumsum(checkStarts("shift", starts, x.shape), axis, { dtype: "int32", by: groups });
    const origin = shifted(segment, axis, by, asFoldInput("shift", 0, "int32", input.shape), groups);
    return reshaped(where(eq(origin, segment), moved, filler), x.shape) as Tensor<D>;
  },
);

/** Each element less the one before it, so `dim` comes out one shorter. `sub(x, shift(x, dim, 1))` keeps the shape. */
export const diff = withOp(
  plainOp(
    "composite",
    "diff",
    "(x, dim)",
    "Each element less the one before it, so `dim` comes out one shorter. For bools, whether they differ.",
  ),
  <D extends DType>(x: Tensor<D>, dim: number, options?: never): Tensor<D> => {
    const axis = checkAxisOf("diff", x, dim);
    checkOptions("diff", options, {});
    checkHasAnAxis("diff", x);
    const [later, earlier] = [slice(x, axis, { start: 1 }), slice(x, axis, { stop: -1 })];
    return (x.dtype === "bool" ? ne(later, earlier) : sub(later, earlier)) as Tensor<D>;
  },
);

export interface PadOptions {
  /** How many elements to add at the start. The default is 0. */
  before?: number;
  /** How many elements to add at the end. The default is 0. */
  after?: number;
  /** What they hold. The default is 0. */
  value?: WeakNumber;
}

/** Adds a constant border at either end of `dim`. */
export const pad = withOp(
  plainOp(
    "composite",
    "pad",
    "(x, dim, { before?, after?, value? })",
    "Adds elements that hold `value`, by default 0, at either end of `dim`.",
  ),
  <D extends DType>(x: Tensor<D>, dim: number, options?: PadOptions): Tensor<D> => {
    const axis = checkAxisOf("pad", x, dim);
    checkOptions("pad", options, { before: anything, after: anything, value: anything });
    checkHasAnAxis("pad", x);
    const [before, after] = (["before", "after"] as const).map((side) => {
      const shape = checkShape(
        "pad",
        x.shape.with(axis, checkedSize("pad", side, options?.[side] ?? 0, aCount)),
      );
      return border("pad", "value", options?.value ?? 0, x.dtype, shape);
    });
    return concat([before, x, after], axis) as Tensor<D>;
  },
);
