// How far ahead a kernel prefetches, and how it goes through a tile that it will transpose.
import { sizeOf } from "@opfuse/core/internal";
import { alignUp, FIELD_SLOTS, SETTING_SLOTS, type Slots } from "../schedule/block.js";
import { isAvx2 } from "../schedule/code.js";
import {
  bytesWithin,
  contiguousElements,
  followsMemory,
  PREFETCH_BYTES,
  picksRows,
  type TileLayout,
} from "./problem.js";
import type { Tiling } from "./tiling.js";
import type { Gather } from "./workload.js";

/** The nearest cache holds a tile of this size beside those before it and its staging area. */
const SMALL_TILE_BYTES = 16 << 10;

/** For inputs in the order of memory. On a Zen 3, asking further ahead only gets in its own prefetcher's way. */
const AVX2_AHEAD_BYTES = 2 << 10;

/** The rows of a smaller table come from the caches too soon for prefetching to pay. */
const NEAR_TABLE_BYTES = 6 << 20;

/** The axes that lead from one stretch of this length to another in a tile, nearest first. */
function axesBetweenStretches(
  { axes, extents }: TileLayout,
  access: number,
  length: number,
): { extent: number; stride: number }[] {
  return axes
    .map(({ strides }, at) => ({ extent: extents[at], stride: strides[access] }))
    .filter(({ extent, stride }) => extent > 1 && Math.abs(stride) >= length)
    .sort((a, b) => Math.abs(a.stride) - Math.abs(b.stride));
}

/** A stretch of this length is gone through in the direction of its outermost axis. */
function directionOf({ axes }: TileLayout, access: number, length: number): number {
  const within = axes.map(({ strides }) => strides[access]).filter((stride) => Math.abs(stride) < length);
  return -Math.min(...within) > Math.max(...within) ? -1 : 1;
}

/** How much a tile reads for one index. Lanes read their padding too. */
function gatheredBytes({ work, layout }: Tiling, gather: Gather): number {
  const row = layout.axes.findIndex(({ strides }) => picksRows(strides, gather));
  return gather.unit * alignUp(layout.extents[row] ?? 1, row === 0 ? work.lanes : 1);
}

export function describeLookahead(values: Float64Array, slots: Slots, tiling: Tiling, threads: number): void {
  const { work, layout, loops, tasks } = tiling;
  const inputs = work.transfers.filter(({ isOutput }) => !isOutput);
  const bytes = Math.max(bytesWithin(inputs, layout.axes, layout.extents), 1);
  // A transposed tile is read all at once, before its loop asks for anything.
  const tiles = Math.ceil(PREFETCH_BYTES / bytes) + Number(layout.transposes && bytes <= PREFETCH_BYTES);
  // The threads take the tiles of a pipelined scan in turn.
  values[SETTING_SLOTS.tilesAhead] = layout.pipelined ? threads : tiles;
  values[SETTING_SLOTS.tilesToNextBand] = alignUp(tiles + 1, tasks.bandTiles);
  values[SETTING_SLOTS.hasSmallTiles] = Number(bytes <= SMALL_TILE_BYTES);

  for (const gather of work.gathers) {
    const record = values.subarray(slots.record(gather.access));
    const tableBytes = record[FIELD_SLOTS.gatherSize] * Math.abs(record[FIELD_SLOTS.gatherStride]);
    if (tableBytes > NEAR_TABLE_BYTES) record[FIELD_SLOTS.aheadStretch] = gatheredBytes(tiling, gather);
  }

  const aheadBytes = isAvx2(work) ? AVX2_AHEAD_BYTES : PREFETCH_BYTES;
  for (const { access, unit } of inputs) {
    const record = slots.record(access);
    const length = contiguousElements(layout, access);
    if (followsMemory(layout, access) && loops[0].strides[access] === length)
      values[record + FIELD_SLOTS.ahead] = unit * Math.ceil((aheadBytes / bytes) * sizeOf(layout.extents));
    if (!layout.transposes) continue;
    const step = directionOf(layout, access, length) * unit * work.lanes;
    const [{ extent, stride } = { extent: 1, stride: 0 }, outer] = axesBetweenStretches(
      layout,
      access,
      length,
    );
    values[record + FIELD_SLOTS.aheadStep] = step;
    values[record + FIELD_SLOTS.aheadStretch] = step * Math.ceil(length / work.lanes);
    values[record + FIELD_SLOTS.aheadStride] = unit * stride;
    values[record + FIELD_SLOTS.aheadStretches] = extent;
    values[record + FIELD_SLOTS.aheadWrap] = unit * ((outer?.stride ?? 0) - extent * stride);
  }
}
