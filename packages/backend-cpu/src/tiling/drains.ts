// Which outputs are streamed while their tile is still being computed, as in schedule/drain.ts.
import { sizeOf } from "@opfuse/core/internal";
import { isAvx2 } from "../schedule/code.js";
import { copiedShare } from "./cost.js";
import { contiguousElements, isPacked, type Problem, type TileLayout } from "./problem.js";

/** For each byte that is staged and then streamed, beyond its copy. It was fitted on a Zen 3. */
const AVX2_DRAIN_CYCLES = 0.2;

/**
 * What to add to a layout's estimate when comparing it with a flat tile or a brick, which may have no outputs to copy.
 * Among other tiles, avoiding that copy costs more than it saves.
 */
export function drainingTime(problem: Problem, layout: TileLayout): number {
  const { work, streams } = problem;
  if (!streams || !isAvx2(work)) return 0;
  return work.transfers.reduce(
    (time, transfer) => time + AVX2_DRAIN_CYCLES * transfer.unit * copiedShare(problem, layout, transfer),
    0,
  );
}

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
