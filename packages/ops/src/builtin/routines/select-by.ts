// The routine `selectBy`, and the two sorts through which other backends run it, and gradients pass.
import type { Attrs, Tensor } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import { partOf } from "../../definitions/called-as.js";
import { memoized } from "../../definitions/memoized.js";
import { along, broadcasted, reshaped } from "../../definitions/structural.js";
import { add, minimum, sub } from "../elementwise/arithmetic.js";
import { cumsum } from "../folds/scans.js";
import { gather } from "../movement/indexing.js";
import { routineOp } from "./routine.js";
import { argsort, sort } from "./sort.js";

/** Each task that brings groups together has a counter for each of them. */
const MOST_GROUPS = 1 << 16;
/** It is quicker to sort fewer elements than this, and groups that have fewer on average, in all their lines. */
const FEWEST_ELEMENTS = 1 << 15;
const FEWEST_IN_GROUP = 16;

function bySorting(who: string, [x, ids, sizes, places]: readonly Tensor[], { dim = 0 }: Attrs): Tensor {
  // The second sort is stable, so each group stays in order.
  const { values, indices } = sort(x, dim);
  const order = argsort(gather(broadcasted(ids, x.shape), dim, partOf(who, indices)), dim);
  const [count, sought] = [sizes.shape[dim], places.shape[dim]];
  const starts = reshaped(sub(cumsum(sizes, dim, { dtype: "int32" }), sizes), [count, 1]);
  const offsets = reshaped(broadcasted(starts, [count, sought / count]), [sought]);
  // An empty group may start at the end.
  const inOrder = minimum(add(along(offsets, dim, places.shape), places), x.shape[dim] - 1);
  return gather(values, dim, gather(order, dim, inOrder));
}

export const selectByOp = memoized((name: string) =>
  routineOp("selectBy", {
    name,
    signature: "",
    summary: "",
    decompose: (inputs, attrs) => [bySorting(name, inputs, attrs)],
    prefersDecomposition: ({ inputs: [x, , sizes] }) =>
      sizeOf(x.shape) < Math.max(FEWEST_ELEMENTS, FEWEST_IN_GROUP * sizeOf(sizes.shape)) ||
      sizeOf(sizes.shape) > MOST_GROUPS,
  }),
);
