// Routines: ops that fuse with nothing, and that a backend writes whole. This is all that it needs to know of them.
//
// A routine works on the lines along `attrs.dim`. Its inputs and outputs have one rank and the same sizes on every
// other axis, so a backend sees each as [outer, length, inner]. Below, `x[n]` is an operand whose lines have length n.
//
// - None is empty, and every dtype has 32 or 64 bits: narrower ones are widened first.
// - Inputs have any strides and offset. Outputs are dense, and those that nothing reads are left out.
// - Sizes and `dim` are geometry. Code may depend only on the dtypes, the options and which outputs are there.
// - The *order* is ascending, with NaN of either sign greatest, all NaNs tied, and +0 tied with -0.
//   A NaN may come out as any NaN.

/** How `rank` numbers tied elements, as in pandas. */
export type RankMethod = "average" | "min" | "max" | "first" | "dense";

/** Each routine's options, which are in its node's `attrs` beside `dim`. */
export interface RoutineOptions {
  /**
   * (x[n]) → (values[n], int32 indices[n]). Ties keep their order, when `descending` too, which puts NaN first.
   * The values are `x` at the indices, so zeros keep their signs.
   */
  sort: { readonly descending: boolean };
  /**
   * (int32 ids[n]) → (values[n], indices[n], places[n]): an ascending `sort` of one line, and the inverse of its indices.
   * An id that is not from 0 to `count` - 1 is a `badIndexError` that names the node's op.
   */
  sortIds: { readonly count: number };
  /** (x[n]) → (values[k], int32 indices[k]): the first k of `sort`. */
  topk: { readonly descending: boolean };
  /**
   * (x[n], int32 places[q]) → (values[q]): what an ascending `sort` has at each place, but a zero may have either
   * sign. Places are from 0 to n - 1, in any order, and may repeat. Most often there are two, next to each other.
   */
  select: Record<never, never>;
  /**
   * (x[n], int32 ids[n], int32 sizes[g], int32 places[g * q]) → (values[g * q]): `select` within each of g groups, which
   * has q places in turn. An empty group's values are anything. All the lines share `ids` and the groups' `sizes`, whose
   * other axes have size 1.
   */
  selectBy: Record<never, never>;
  /** (x[n]) → (float32 or float64 ranks[n]), from 1. NaN gives NaN and takes no rank, whichever the direction. */
  rank: { readonly method: RankMethod; readonly descending: boolean };
  /**
   * (sorted[n], values[m]) → (int32 places[m]): how many of `sorted` come before each value, or with `right` do not
   * come after it. Both have one dtype. If `sorted` is not in order, a place is anything from 0 to n.
   */
  searchsorted: { readonly right: boolean };
  /**
   * (x[n], int32 or int64 index[m], source[m]) → (result[n]): `x`, with each source element put at its index. The last
   * write wins, or they `add` up: integers wrap, and float32 sums are carried in float64 or its like and rounded once.
   * Their grouping may depend on the sizes, and never on threads. An index that is not from 0 to n - 1 writes nothing
   * and is a `badIndexError` that names the node's op.
   */
  scatter: { readonly add: boolean };
  /**
   * (a, b) → (product), of floats, seen as [batch, m, k], [batch, k, n] and [batch, m, n]: here alone the inner sizes
   * differ. Sums may be grouped by the sizes and strides, and never by threads, and may use fused multiply-adds.
   */
  matmul: Record<never, never>;
  /** (a[m], b[n], …) → (joined[m + n + …]), of two axes: a `concat` of short rows. */
  interleave: Record<never, never>;
}

export type Routine = keyof RoutineOptions;

/** What a backend says of the routines. */
export interface RoutineLimits {
  /** `supports` may still refuse one. With `sort`, it gets `sortIds`, `topk`, the selections and `rank` in parts unless it lists them. */
  readonly routines?: readonly Routine[];
  /** A product is thin, and quicker as a `mul` and a `sum`, if one of its three matrices has at most this many elements. */
  readonly thinElements?: number;
}
