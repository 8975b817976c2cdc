// Which outputs are streamed while their tile is still being computed, as in schedule/drain.ts.
import { sizeOf } from "@opfuse/core/internal";
import { copiedShare } from "./cost.js";
import { contiguousElements, isPacked, type Problem, type TileLayout } from "./problem.js";

/** Gives the numbers of their accesses. Several stages are bound by their arithmetic, and would gain nothing. */
export function drainedOutputs(problem: Problem, layout: TileLayout): number[] {
  const { work, streams, segments } = problem;
  if (!streams || segments || layout.flat || work.spans.length > 0 || work.stages > 1) return [];
  return work.transfers
    .filter((transfer) => transfer.unit >= 4 && copiedShare(problem, layout, transfer) === 1)
    .map(({ access }) => access)
    .filter(
      (access) =>
        isPacked(work, layout, access) &&
        contiguousElements(layout, access) === sizeOf(layout.extents) &&
        layout.axes.every(({ strides }) => strides[access] >= 0),
    );
}
