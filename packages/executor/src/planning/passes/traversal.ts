// What a kernel's folds ask of the order in which it visits its positions, and which demands can be met at once.
import type { Node, Shape } from "@opfuse/core";
import { type ExtendedLimits, patternOf } from "@opfuse/core/internal";

export interface Traversal {
  /** The axis that must be walked in order. */
  readonly order?: { readonly dim: number; readonly reverse: boolean };
  readonly scans?: boolean;
  /** It has a window, or delays a computed value. */
  readonly spans?: boolean;
  readonly reduced?: readonly number[];
}

export const spanAlong = (dim: number): Traversal => ({ order: { dim, reverse: false }, spans: true });

/** A shift asks nothing for as long as it reads memory. */
export function traversalOf(node: Node): Traversal {
  const { dim = 0, reverse = false, dims } = node.attrs;
  if (patternOf(node) === "window") return spanAlong(dim);
  if (node.op.kind === "scan") return { order: { dim, reverse }, scans: true };
  return node.op.kind === "reduce" ? { reduced: dims } : {};
}

export const joined = (a: Traversal, b: Traversal): Traversal => ({
  order: a.order ?? b.order,
  scans: a.scans || b.scans,
  spans: a.spans || b.spans,
  reduced: a.reduced ?? b.reduced,
});

/** Threads share a long axis of windows by overlapping its parts, which neither a scan nor a later stage allows. */
export const hasLongSpans = ({ order, spans }: Traversal, shape: Shape, limits: ExtendedLimits): boolean =>
  order !== undefined && spans === true && shape[order.dim] > (limits.spanElements ?? Infinity);

/** Why one kernel cannot do both, if it cannot. */
export function conflict(
  a: Traversal,
  b: Traversal,
  shape: Shape,
  limits: ExtendedLimits,
): string | undefined {
  if (a.order && b.order && (a.order.dim !== b.order.dim || a.order.reverse !== b.order.reverse))
    return "it scans along another axis, or the other way";
  if (a.reduced && b.reduced && String(a.reduced) !== String(b.reduced)) return "it reduces other axes";
  const both = joined(a, b);
  if (both.order && both.reduced && !both.reduced.includes(both.order.dim))
    return "the scanned axis is not among those reduced";
  if (both.scans && hasLongSpans(both, shape, limits))
    return "a window and a scan share so long an axis among threads in different ways";
  return undefined;
}
