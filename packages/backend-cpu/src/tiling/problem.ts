// What a layout is chosen for, and what follows from one.
import type { Axis, Role } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import { LINE_BYTES } from "../schedule/block.js";
import { PIECE_BYTES } from "../schedule/code.js";
import type { Variant } from "../schedule/variant.js";
import type { Gather, Transfer, Workload } from "./workload.js";

/** A task has about this many elements, if the folds allow. */
export const TASK_ELEMENTS = 1 << 15;

/** Below this many elements a search for a layout would cost more than it saves, and would compile more kernels. */
export const SEARCHED_ELEMENTS = 1 << 14;

/** From this many elements on, it pays to write code for the lengths of the short axes. */
export const UNROLLED_ELEMENTS = 1 << 20;

/** How much to ask for ahead, over all the inputs, to cover the latency of memory. */
export const PREFETCH_BYTES = 8 << 10;

/** A kernel that moves this much pushes its own outputs out of the cache. */
export const STREAMED_BYTES = 1 << 25;

/** Only whole cache lines are streamed, and each stretch of an output may end in part of one. */
export const STREAMED_STRETCH_BYTES = 256;

export interface Problem {
  readonly work: Workload;
  readonly axes: readonly Axis[];
  /** The one of `axes` that counts segments. Only lanes can be in different segments of a tile. */
  readonly segments?: Axis;
  /** The only axes along which lanes may run, if there is such a limit. */
  readonly widths?: readonly Axis[];
  readonly elements: number;
  /** The bytes that one lane's windows and delays keep. */
  readonly ringBytes: number;
  /** The outputs will have left the cache before anything reads them, so they are better off bypassing it. */
  readonly streams: boolean;
}

export interface TileLayout extends Pick<Variant, "walk" | "pipelined" | "transposes"> {
  /** Width, height and depth. One that the shape lacks has size 1. */
  readonly axes: readonly Axis[];
  readonly extents: readonly number[];
  readonly flat?: boolean;
}

/** Whether an access is contiguous over a tile's width and height together. */
export const liesFlat = ({ axes: [width, height] }: TileLayout, access: number): boolean =>
  width.strides[access] === 1 && height.strides[access] === width.size;

/** Whether a gather picks neighbours, by one index, along the axis that has these strides. */
export const picksRows = (strides: readonly number[], { access, indices }: Gather): boolean =>
  strides[access] === 1 && indices.every((index) => strides[index] === 0);

/** How far a tile reaches along any axis. */
export const extentAlong = ({ axes, extents }: TileLayout, axis: Axis): number =>
  extents[axes.indexOf(axis)] ?? 1;

/** The elements in a tile once it is drawn out along the axes with these roles. */
export const bandElements = ({ axes }: Problem, layout: TileLayout, roles: readonly Role[]): number =>
  sizeOf(axes.map((axis) => (roles.includes(axis.role) ? axis.size : extentAlong(layout, axis))));

/** Whether each innermost loop is a whole row of the reductions. */
export function hasWholeRows({ work, axes, elements }: Problem, layout: TileLayout): boolean {
  if (!work.reduces || work.hasTotals || work.spans.length > 0 || elements < SEARCHED_ELEMENTS) return false;
  const inner = layout.walk === "down" ? 1 : 0;
  const row = layout.axes[inner];
  return (
    layout.walk !== "across" &&
    !layout.pipelined &&
    !goesInStrips(work, layout) &&
    layout.extents[inner] === row.size &&
    layout.axes.every((axis) => (axis === row) === (axis.role !== "kept")) &&
    axes.every((axis) => axis === row || axis.role === "kept")
  );
}

const UNROLLED = { mostSteps: 32, mostTime: 16 };

/**
 * A processor prefetches along the stride of each load instruction. One that goes down a few rows would send it past the
 * last, so each row gets instructions of its own, which it follows along the row.
 */
export const unrolls = ({ work, elements }: Problem, { walk, transposes, extents }: TileLayout): boolean =>
  walk === "down" &&
  !transposes &&
  work.spans.length === 0 &&
  elements >= UNROLLED_ELEMENTS &&
  extents[0] > work.lanes &&
  extents[1] > 1 &&
  extents[1] <= UNROLLED.mostSteps &&
  extents[1] * work.elementTime <= UNROLLED.mostTime;

/**
 * A processor overlaps chains of up to `hidden` operations by itself. Each further one is a gain in every turn, and it
 * takes `ends` such gains to pay for filling and draining a loop.
 */
const SKEWED = { hidden: 12, ends: 160, leastTurns: 8, leastElements: 1 << 19 };

/** The schedule may still find no good cut, and in a browser it looks for none. */
export function skews(problem: Problem, layout: TileLayout): boolean {
  const { work, elements } = problem;
  const [width, height] = layout.extents;
  const turns = layout.walk === "down" ? height : (layout.flat ? width * height : width) / work.lanes;
  return (
    turns * (work.longestChain - SKEWED.hidden) >= SKEWED.ends &&
    turns >= SKEWED.leastTurns &&
    elements >= SKEWED.leastElements &&
    work.spans.length === 0 &&
    !unrolls(problem, layout)
  );
}

const isWritten = ({ isOutput }: Transfer): boolean => isOutput;
export const mainOutputs = ({ transfers, results }: Workload): Transfer[] =>
  (transfers.some(isWritten) ? transfers : results).filter(isWritten);

/** Overlapping vectors double a loop's code. In a shorter row, too much would go through the cache at the ends. */
export const OVERLAPPED = { leastElements: 1 << 19, leastRowBytes: 2 << 10 };

/** Shorter rows lie close enough together to be transposed a whole tile at a time. */
const LONG_SCAN = 128;

export const goesInStrips = ({ scans }: Workload, { transposes, walk, axes }: TileLayout): boolean =>
  transposes && walk === "down" && scans && axes[1].size >= LONG_SCAN;

/** How many elements of an access lie next to each other in a tile, at most. */
export function contiguousElements(
  { axes, extents }: Pick<TileLayout, "axes" | "extents">,
  access: number,
): number {
  let length = 1;
  for (let round = 0; round < axes.length; round++) {
    const next = axes.findIndex(({ strides }, at) => extents[at] > 1 && Math.abs(strides[access]) === length);
    if (next < 0) break;
    length *= extents[next];
  }
  return length;
}

/** Whether a tile's loops go through an access in the order of memory, without a gap. */
export const followsMemory = (layout: TileLayout, access: number): boolean =>
  layout.walk !== "down" &&
  !layout.transposes &&
  layout.axes[0].strides[access] === 1 &&
  contiguousElements(layout, access) === sizeOf(layout.extents);

/** The bytes that these transfers move within some extents of `axes`. By default, the whole axes. */
export function bytesWithin(
  transfers: readonly Transfer[],
  axes: readonly Axis[],
  extents?: readonly number[],
): number {
  let total = 0;
  for (const { access, unit } of transfers) {
    let bytes = unit;
    for (let at = 0; at < axes.length; at++)
      if (axes[at].strides[access] !== 0) bytes *= extents?.[at] ?? axes[at].size;
    total += bytes;
  }
  return total;
}

/** Whether depth has the shorter stride of the two outer axes along which an access moves in a tile. */
export function depthIsMinor({ axes, extents }: TileLayout, access: number): boolean {
  const stride = (at: number): number => (extents[at] > 1 && Math.abs(axes[at].strides[access])) || Infinity;
  return stride(2) < stride(1);
}

/** Whether an output is staged without padding. The lanes past the end of one step may land on the next, if that is written after it. */
export function isPacked(work: Workload, layout: TileLayout, access: number): boolean {
  const { walk, axes, extents } = layout;
  const isInOrder =
    (walk !== "down" || extents[0] <= work.lanes) &&
    (!depthIsMinor(layout, access) || extents[1] === 1 || axes[1].strides[access] === 0);
  return isInOrder && Math.abs(axes[0].strides[access]) <= 1 && !isMirrored(layout, access);
}

/** Whether an access is among a variant's `mirrored`. */
export const isMirrored = ({ axes: [width] }: TileLayout, access: number): boolean =>
  width.strides[access] === -1;

/** Lines at multiples of this fall on the same cache sets and banks of memory. */
const CRITICAL_STRIDE = 1024;

/** Whether going from step to step of an access is several times slower than it might be. */
export const isCritical = ({ axes }: TileLayout, access: number, unit: number): boolean =>
  (axes[1].strides[access] * unit) % CRITICAL_STRIDE === 0;

/**
 * The bits that an output's address and strides must lack, for it to be streamed in place. A walk down the rows has to
 * fill a line at each step. Narrow outputs are never streamed in place, and so need nothing.
 */
export function streamMask(layout: TileLayout, access: number, unit: number, lanes: number): number {
  if (unit < 4) return 0;
  if (layout.walk !== "down") return PIECE_BYTES - 1;
  const isSlow = layout.axes[1].strides[access] !== 0 && isCritical(layout, access, unit);
  return isSlow || lanes * unit < LINE_BYTES ? -1 : LINE_BYTES - 1;
}
