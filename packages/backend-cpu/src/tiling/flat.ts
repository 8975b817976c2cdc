// A broadcast keeps the last axis from merging with the one before it, although the large operands are contiguous
// over both. A map can still take the two as one, if the broadcast is written out in scratch.
import { sizeOf } from "@opfuse/core/internal";
import { alignUp } from "../schedule/block.js";
import { L2_BYTES } from "./cost.js";
import { unitAxis } from "./layout.js";
import { liesFlat, type Problem, SEARCHED_ELEMENTS, TASK_ELEMENTS, type TileLayout } from "./problem.js";
import type { Transfer } from "./workload.js";

const TILE_ELEMENTS = 1 << 11;
/** Longer rows of whole vectors gain nothing. Those that end in part of one still save staging their outputs. */
const MAX_VECTORS = 4;

export function flatLayout({ work, axes, elements }: Problem): TileLayout | undefined {
  if (!work.isPlainMap || elements < SEARCHED_ELEMENTS || axes.length < 2) return undefined;
  const [width, height, depth = unitAxis("kept", width)] = axes.toReversed();
  const isLong = width.size > MAX_VECTORS * work.lanes;
  if (isLong && width.size % work.lanes === 0) return undefined;
  const steps = Math.min(alignUp(TILE_ELEMENTS / width.size, work.lanes), height.size);
  const layers = Math.min(Math.ceil(TILE_ELEMENTS / (steps * width.size)), depth.size);
  const layout: TileLayout = {
    axes: [width, height, depth],
    extents: [width.size, steps, layers],
    walk: "along",
    pipelined: false,
    transposes: false,
    flat: true,
  };
  const writtenOut = work.transfers.filter(({ access }) => !liesFlat(layout, access));
  const bytes = writtenOut.reduce((total, { unit }) => total + unit * sizeOf(layout.extents), 0);
  if (isLong && (bytes > L2_BYTES || sizeOf(layout.extents) > TASK_ELEMENTS)) return undefined;
  const canStage = ({ access, isOutput }: Transfer): boolean =>
    !isOutput &&
    (width.strides[access] === 0 || (width.strides[access] === 1 && height.strides[access] === 0));
  return writtenOut.every(canStage) ? layout : undefined;
}
