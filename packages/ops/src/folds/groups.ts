// The option `by`, and the stable sort of its ids through which any backend can take each group as a segment.
// Every scan brings this into a bundle, so it applies ops directly, and leaves out their checks.
import { isTensor, OpfuseError, type Tensor } from "@opfuse/core";
import {
  applyOp,
  isBig,
  isFloat,
  isPlainObject,
  type OpDefinition,
  Scalar,
  type SizedNode,
  show,
  sizeOf,
} from "@opfuse/core/internal";
import { gathered, gatherOp } from "../arguments/indices.js";
import { add, maximum, minimum } from "../builtin/elementwise/arithmetic.js";
import { eq, logicalNot } from "../builtin/elementwise/logic.js";
import { routineOp } from "../builtin/routines/routine.js";
import { sorted } from "../builtin/routines/sort.js";
import { nameAsCalled, partOf } from "../definitions/called-as.js";
import { plainOp } from "../definitions/plain-op.js";
import { along, applyOne, broadcasted, converted, positionsUpTo } from "../definitions/structural.js";

/** Which group each position along an axis belongs to. A text or date column of a table is one. */
export interface Groups {
  /** An integer vector, from 0 to `count - 1`. */
  readonly ids: Tensor;
  readonly count: number;
  /** The groups' names, which no op reads. */
  readonly labels?: readonly unknown[];
}

export interface GroupOptions {
  /** Takes each group along `dim` on its own, in any row order. */
  by?: Groups;
}

/** The option `by`, for an axis of `size`, with its ids as int32. Their range is checked when the graph runs. */
export function checkGroups(who: string, by: unknown, size: number): Groups | undefined {
  if (by === undefined) return undefined;
  const refusal = (problem: string): OpfuseError => new OpfuseError("SHAPE", `${who}: by${problem}.`);
  if (isTensor(by))
    throw refusal(
      " is numbers, not groups. If they are whole and from 0, give { ids, count }, with them as int32 ids and a count above them all",
    );
  if (!isPlainObject(by) || Object.keys(by).some((key) => !["ids", "count", "labels"].includes(key)))
    throw refusal(` is ${show(by)}. Give { ids, count }, or a text or date column of a table`);
  const { ids, count } = by;
  if (!isTensor(ids)) throw refusal(`.ids is ${show(ids)}. Make a vector of it with tensor()`);
  if (isFloat(ids.dtype) || ids.dtype === "bool") throw refusal(`.ids is ${ids.dtype}. Cast it to int32`);
  if (ids.shape.length !== 1 || ids.shape[0] !== size)
    throw refusal(`.ids has shape ${show(ids.shape)}. Give one id for each position along dim: [${size}]`);
  if (count instanceof Scalar)
    throw new OpfuseError(
      "CONFIG",
      `${who}: by.count is a size, so it cannot be an argument. Close over it.`,
    );
  if (typeof count !== "number" || count !== (count | 0) || count < Math.min(size, 1))
    throw refusal(`.count is ${show(count)}. Give the number of groups, which is above every id`);
  // What is out of range must not wrap into it.
  const narrow = isBig(ids.dtype) ? minimum(ids.dtype === "int64" ? maximum(ids, -1) : ids, count) : ids;
  return { ids: converted(narrow, "int32"), count };
}

/** The one axis that a reduction by groups may have. */
export function onlyAxis(who: string, dims: readonly number[]): number {
  if (dims.length === 1) return dims[0];
  throw new OpfuseError(
    "SHAPE",
    `${who}: by groups one axis, not ${show(dims)}. Give the dim that its ids run along.`,
  );
}

/** `x` at the positions along `dim` that a vector names. */
export const picked = (x: Tensor, dim: number, positions: Tensor): Tensor =>
  gathered(gatherOp, x, dim, along(positions, dim, x.shape.with(dim, positions.shape[0])));

/** Picks from a zero that is repeated for each group, which takes no memory, and fails on an id that is out of range. */
const rangeCheck = plainOp("gather", "by.ids", "", "");

/** A scatter of the positions through a permutation of them, which gives its inverse. So does one more sort. */
const inverseOp = routineOp("scatter", {
  name: "scatter",
  signature: "",
  summary: "",
  decompose: ([permutation]) => [sorted(permutation, 0).indices],
});

/** A table of this many states is cheap, however few of them are used. */
const SMALL_TABLE = 1 << 16;

const sortIdsOp: OpDefinition = routineOp("sortIds", {
  name: "by.ids",
  signature: "",
  summary: "",
  decompose([ids], attrs) {
    const { values, indices } = sorted(ids, 0);
    const zeros = broadcasted(positionsUpTo(1), [Number(attrs.count)]);
    const inputs = [indices, indices, positionsUpTo(ids.shape[0])];
    return [
      add(values, gathered(rangeCheck, zeros, 0, values)),
      partOf(nameAsCalled({ op: sortIdsOp, attrs }), indices),
      applyOne(inverseOp, inputs, { dim: 0, add: false }, "int32", ids.shape),
    ];
  },
  prefersDecomposition: ({ inputs: [{ shape }], attrs }) =>
    Number(attrs.count) > Math.min(shape[0], SMALL_TABLE),
});

/** An axis rearranged so that each group's positions are together and in order. These are all vectors. */
export class SortedGroups {
  readonly ids: Tensor;
  /** Where each position came from. */
  readonly origins: Tensor;
  /** Where each position went. */
  readonly places: Tensor;

  constructor(who: string, { ids, count }: Groups) {
    [this.ids, this.origins, this.places] = applyOp(sortIdsOp, [ids], { dim: 0, count }, [ids, ids, ids]);
    partOf(who, this.origins);
  }

  /** Whether a scan in that direction has just left another group. */
  boundaries(reverse: boolean): Tensor {
    const [size] = this.ids.shape;
    const before = minimum(maximum(add(positionsUpTo(size), reverse ? 1 : -1), 0), size - 1);
    return logicalNot(eq(this.ids, picked(this.ids, 0, before)));
  }
}

/** Whether a state for every group of every line would cost more than sorting the elements. */
export const hasSparseGroups = ({ outputs: [{ shape }], attrs: { dim = 0, count } }: SizedNode): boolean =>
  sizeOf(shape.with(dim, Number(count))) > Math.max(sizeOf(shape), SMALL_TABLE);
