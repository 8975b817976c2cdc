// A fold over each group on its own, as one node, and as a fold over segments for backends that cannot run that.
import type { Tensor } from "@opfuse/core";
import type { Attrs, OpDefinition, Pattern } from "@opfuse/core/internal";
import { memoized } from "../definitions/memoized.js";
import { along } from "../definitions/structural.js";
import { FoldOp, type FoldParts } from "./fold.js";
import { located, segmented } from "./fold-variants.js";
import { hasSparseGroups, picked, SortedGroups } from "./groups.js";

type GroupedAttrs = { dim: number; count: number; reverse?: boolean; window?: number; options: Attrs };

/** What differs between scans, windows and reductions. */
export interface Regrouping extends Pick<OpDefinition, "prefersDecomposition"> {
  readonly pattern: Pattern;
  /** The op that folds the sorted elements, and its attributes. */
  segmentOp(parts: FoldParts): FoldOp;
  segmentAttrs(attrs: GroupedAttrs, size: number): Attrs;
  /** A result, from that op's. By default each element goes back to its place. */
  collect?(folded: Tensor, dim: number, groups: SortedGroups, ofNothing: Tensor): Tensor;
}

/** Its node takes the fold's inputs and then the ids. */
export function groupedOp(
  parts: FoldParts,
  { pattern, segmentOp, segmentAttrs, collect, prefersDecomposition }: Regrouping,
): FoldOp {
  const inSegments = memoized((locates: boolean) =>
    segmentOp(segmented(locates ? located(parts) : parts, "first")),
  );

  function decompose(all: readonly Tensor[], nodeAttrs: Attrs): Tensor[] {
    const attrs = nodeAttrs as GroupedAttrs;
    const { dim, count, reverse = false } = attrs;
    const inputs = all.slice(0, -1);
    const [{ dtype, shape }] = inputs;
    const groups = new SortedGroups(parts.calledAs ?? parts.name, { ids: all[inputs.length], count });

    const { steps, results } = op.formulas(dtype, attrs, false).lift;
    const locates = [...results, ...steps.flatMap((step) => ("args" in step ? step.args : []))].includes(
      inputs.length,
    );
    const extras = [...(locates ? [groups.origins] : []), groups.boundaries(reverse)];
    const folded = inSegments(locates).resultsOf(
      [...inputs.map((x) => picked(x, dim, groups.origins)), ...extras.map((x) => along(x, dim, shape))],
      segmentAttrs(attrs, shape[dim]),
      shape,
    );
    if (!collect) return folded.map((result) => picked(result, dim, groups.places));
    const nothing = op.resultsOfNothing(dtype, attrs, shape.with(dim, count));
    return folded.map((result, index) => collect(result, dim, groups, nothing[index]));
  }

  const op = new FoldOp(
    { kind: "composite", pattern, signature: "", decompose, prefersDecomposition },
    parts,
  );
  return op;
}

export const SCAN_BY: Regrouping = {
  pattern: "scanBy",
  prefersDecomposition: hasSparseGroups,
  segmentOp: (parts) => new FoldOp({ kind: "scan", signature: "" }, parts),
  segmentAttrs: ({ dim, options, reverse = false }) => ({ dim, ...options, reverse }),
};
