// A rough time for a layout, in cycles of one core for each element. It is used only to rank layouts. The search gives
// it no number of threads, so the order in which a sum is taken cannot depend on that. The weights were fitted to the
// times of many layouts of drawn shapes, on AVX-512 processors of AMD's and Intel's.
import { sizeOf } from "@opfuse/core/internal";
import { AVX2_CYCLES } from "#tuning/tiling/avx2";
import { overlaps } from "#tuning/tiling/overlaps";
import { spacedTime } from "#tuning/tiling/spaced";
import { bouncesAvoidably } from "#tuning/tiling/streaming";
import { alignUp } from "../schedule/block.js";
import { isAvx2, PIECE_BYTES } from "../schedule/code.js";
import { shortestTransposed } from "../schedule/copies.js";
import { perRegister } from "../schedule/mover.js";
import { longestRiffled } from "../schedule/riffles.js";
import {
  bandElements,
  bytesWithin,
  contiguousElements,
  followsMemory,
  hasWholeRows,
  isCritical,
  isMirrored,
  isPacked,
  liesFlat,
  PREFETCH_BYTES,
  type Problem,
  picksRows,
  STREAMED_STRETCH_BYTES,
  skews,
  streamMask,
  TASK_ELEMENTS,
  type TileLayout,
  unrolls,
} from "./problem.js";
import type { Transfer, Workload } from "./workload.js";

const CYCLES = {
  /** For each of a workload's units: in the loop itself, in one that is skewed, and in combining lanes. */
  compute: 1.3,
  skewed: 1,
  shuffle: 2.2,
  /** To find a tile, and for each operand to open it. */
  tile: 150,
  operand: 71,
  /** To start an innermost loop, and for each operand and each ring in it. */
  loop: 6,
  pointer: 1,
  ring: 76,
  /** For a lane of padding, and each window's ring and further combines. The other lanes cost as much in any layout. */
  span: 3,
  /** For a state in scratch: to load and store each byte, and to get it back after a store. */
  state: 0.03,
  reload: 15,
  /** To spill and correct a pipelined scan, and to write one row's result by itself. */
  pipeline: 1.2,
  result: 2.6,
  /** For a later stage to wait for the result of one row. With more stages, fewer rows overlap as well. */
  stall: 22.5,
  /** Unless the rows are whole: for each byte of a row's state, to start it in scratch and to fetch it at the end. */
  parking: 0.2,
  /** For each byte of memory, and more if it is written, is walked down, or is walked down at a critical stride. */
  byte: 0.1,
  written: 0.04,
  down: 0.0081,
  critical: 0.12,
  /** What each byte saves where unrolled steps read all the rows side by side. */
  unrolled: 0.02,
  /** For each jump to another place in memory, to read and to write. */
  readJump: 13,
  writeJump: 40,
  /** For each stretch of a large output that is too short to be streamed. */
  unstreamed: 100,
  /** Staging: for each byte copied, each stretch copied, each broadcast, and each element moved alone. */
  copy: 0.0093,
  stretch: 45,
  broadcast: 14,
  repeat: 3,
  rectangle: 48,
  element: 3,
  /** For each element that is gathered by itself, and not with the rest of its row. */
  pick: 2.5,
  /** For each row whose vectors overlap at its ends, in place of staging. */
  ends: 40,
  /** For each byte, and each doubling of a tile that is prefetched whole past what covers the latency of memory. */
  burst: 0.02,
  /** For each doubling past a cache: of the staging areas, the states, and a band that is read again. */
  staged: 0.16,
  states: 0.11,
  band: 0.4,
} as const;

/** The weights that depend on the machine. They are read only through `cyclesFor`. */
const USUAL_CYCLES = {
  /** For each turn of an innermost loop. */
  turn: 2,
  /** The latency of a combiner, which bounds a loop that has one vector of state. */
  step: 7.6,
  /** For each element that is spread over a step of a flat tile, beyond its stores. */
  spread: 0,
  /** For each doubling of the rings past the second cache, and past the third. */
  nearRings: 0.3,
  farRings: 3,
  /** For each byte transposed, by each method. */
  rifflesIn: 0.074,
  rifflesOut: 0.088,
  squaresIn: 0.12,
  squaresOut: 0.16,
  piecesIn: 0.18,
  piecesOut: 0.16,
};
const WITH_AVX2 = { ...USUAL_CYCLES, ...AVX2_CYCLES };

const cyclesFor = (work: Workload): typeof USUAL_CYCLES => (isAvx2(work) ? WITH_AVX2 : USUAL_CYCLES);

/** About how many elements of a row lie in vectors that hold a new extreme. */
const PICKED_ELEMENTS = 256;
const L1_BYTES = 24 << 10;
export const L2_BYTES = 256 << 10;
const L3_BYTES = 4 << 20;
/** With fewer independent tasks than this, some threads of an ordinary machine would be idle. */
const ENOUGH_TASKS = 8;
/** A task holds up the event loop, and an abort, for as long as it runs. */
export const MAX_TASK_ELEMENTS = 1 << 22;

/** How many times `bytes` has doubled since it outgrew a cache. */
export const overflow = (bytes: number, cache: number): number => Math.log2(Math.max(bytes / cache, 1));

export function estimate(problem: Problem, layout: TileLayout, enoughTasks = ENOUGH_TASKS): number {
  const average = layout.extents.map((extent, index) => {
    const { size } = layout.axes[index];
    return size / Math.ceil(size / extent);
  });
  const isWhole = hasWholeRows(problem, layout);
  let time =
    computing(problem, layout, isWhole) +
    looping(problem, layout, average, isWhole) +
    revisiting(problem, layout);
  let stagedBytes = 0;
  const isOneTile = bandElements(problem, layout, ["reduced", "scanned"]) === sizeOf(layout.extents);
  const passes = isOneTile ? 1 : Math.min(problem.work.stages, 2);
  for (const transfer of problem.work.transfers) {
    const distinct = sizeOf(average.filter((_, index) => layout.axes[index].strides[transfer.access] !== 0));
    const staging = stagingTime(problem, layout, transfer) * (transfer.isOutput ? 1 : passes);
    time += (distinct / sizeOf(average)) * (memoryTime(problem, layout, transfer) + staging);
    if (staging > 0) stagedBytes += 2 * distinct * transfer.unit;
  }
  time += bursting(problem, layout) + gathering(problem, layout);
  if (overlaps(problem, layout)) time += CYCLES.ends / (average[0] * (layout.flat ? average[1] : 1));
  return (time + CYCLES.staged * overflow(stagedBytes, L1_BYTES)) * idling(problem, layout, enoughTasks);
}

/** How much of an output that is contiguous along the lanes cannot be written in place. */
export function copiedShare(problem: Problem, layout: TileLayout, transfer: Transfer): number {
  const { work, streams } = problem;
  if (overlaps(problem, layout)) return 0;
  const { access, unit, isOutput } = transfer;
  const { axes, extents, flat } = layout;
  if (!isOutput || Math.abs(axes[0].strides[access]) !== 1) return 0;
  const mask = streams ? streamMask(layout, access, unit, work.lanes) : 0;
  if (mask < 0 || axes.slice(flat ? 2 : 1).some(({ strides }) => (strides[access] * unit) & mask)) return 1;
  if (!flat) return Number(extents[0] % work.lanes > 0);
  // Only the last tile of a layer can end in part of a vector.
  const { size } = axes[1];
  return (extents[0] * size) % work.lanes && (size % extents[1] || extents[1]) / size;
}

function computing(problem: Problem, layout: TileLayout, isWhole: boolean): number {
  const { work, axes } = problem;
  const { lanes } = work;
  const [width] = layout.axes;
  // Of several stages, most have short chains and gain nothing.
  const inLoop =
    (work.stages === 1 && skews(problem, layout) ? CYCLES.skewed : CYCLES.compute) * work.elementTime;
  const levels = CYCLES.shuffle * Math.log2(lanes);
  // A scan that picks a side is skipped unless a vector holds a new extreme, which is rarer the longer the row.
  const picking = Math.min(1 / 2, PICKED_ELEMENTS / width.size);
  const reloading = CYCLES.state * work.stateBytes;
  const walking = {
    along: inLoop + levels * (work.scanLevelTime + picking * work.pickLevelTime),
    across: Math.max(inLoop + reloading, CYCLES.reload / alignUp(layout.extents[0], lanes)),
    down: Math.max(inLoop, cyclesFor(work).step / lanes) + (layout.extents[1] === 1 ? reloading : 0),
  }[layout.walk];
  const pipelining = layout.pipelined ? CYCLES.pipeline + 2 * work.scanLevelTime + work.pickLevelTime : 0;
  const combining = lanes * (levels * work.reductionLevelTime + work.finishTime);
  const alone = CYCLES.result + combining + CYCLES.stall * (work.stages - 1) ** 2;
  const together = work.results.reduce(
    (time, result) => time + memoryTime(problem, layout, result) + stagingTime(problem, layout, result),
    CYCLES.compute * work.finishTime,
  );
  const parking = isWhole ? 0 : CYCLES.parking * work.stateBytes;
  const perRow = work.reduces ? (width.role === "kept" ? together + parking : alone + lanes * parking) : 0;
  const rowLength = sizeOf(axes.map(({ role, size }) => (role === "kept" ? 1 : size)));
  const run = layout.flat ? width.size * layout.extents[1] : width.size;
  const padded = alignUp(run, lanes) / run;
  return (
    (walking + pipelining) * padded + CYCLES.span * work.spans.length * (padded - 1) + perRow / rowLength
  );
}

function looping(
  { work }: Problem,
  { walk, flat }: TileLayout,
  extents: readonly number[],
  isWhole: boolean,
): number {
  const operands = work.transfers.length;
  const run = flat ? extents[0] * extents[1] : extents[0];
  const perTurn = Math.min(run, work.lanes);
  const perLoop = walk === "down" ? extents[1] * perTurn : run;
  const loop = CYCLES.loop + CYCLES.ring * work.spans.length + CYCLES.pointer * operands;
  const tile = (CYCLES.tile + CYCLES.operand * operands) / (isWhole ? work.stages : 1);
  return work.stages * (tile / sizeOf(extents) + loop / perLoop + cyclesFor(work).turn / perTurn);
}

/** For each distinct element. A small operand stays in cache. */
function memoryTime(problem: Problem, layout: TileLayout, { access, unit, isOutput }: Transfer): number {
  const { axes, work } = problem;
  if (unit * sizeOf(axes.map(({ size, strides }) => (strides[access] === 0 ? 1 : size))) <= L2_BYTES)
    return 0;
  const length = contiguousElements(layout, access);
  const unstreamed = problem.streams && length * unit < STREAMED_STRETCH_BYTES ? CYCLES.unstreamed : 0;
  const jumps = (isOutput ? CYCLES.writeJump + unstreamed : CYCLES.readJump) / Math.max(length, 4);
  const isStrided =
    layout.walk === "down" && layout.axes[0].strides[access] === 1 && layout.extents[0] > work.lanes;
  const down = isStrided
    ? (Math.log2(layout.extents[1]) * (isCritical(layout, access, unit) ? CYCLES.critical : CYCLES.down)) / 4
    : 0;
  const readsEveryRow = isStrided && !isOutput && layout.extents[1] === layout.axes[1].size;
  const saved = readsEveryRow && unrolls(problem, layout) ? CYCLES.unrolled : 0;
  return unit * (CYCLES.byte + (isOutput ? CYCLES.written : 0) + down - saved) + jumps;
}

const gathering = ({ work }: Problem, { axes: [width] }: TileLayout): number =>
  CYCLES.pick * work.gathers.filter((gather) => !picksRows(width.strides, gather)).length;

function bursting({ work }: Problem, layout: TileLayout): number {
  const inputs = work.transfers.filter(({ access, isOutput }) => !isOutput && !followsMemory(layout, access));
  const bytes = bytesWithin(inputs, layout.axes, layout.extents);
  return (CYCLES.burst * overflow(bytes, PREFETCH_BYTES) * bytes) / sizeOf(layout.extents);
}

const copyingTime = (unit: number, stretch: number): number => unit * CYCLES.copy + CYCLES.stretch / stretch;

/** For each distinct element. It follows the cases of schedule/staging.ts. */
function stagingTime(problem: Problem, layout: TileLayout, transfer: Transfer): number {
  const { work } = problem;
  const { access, unit, isOutput } = transfer;
  const { axes, extents } = layout;
  const [width] = extents;
  const stride = axes[0].strides[access];
  const length = contiguousElements(layout, access);
  if (layout.flat) return flatStagingTime(problem, layout, transfer);
  if (stride === 0) return CYCLES.broadcast;
  if (stride === 1 || isMirrored(layout, access)) {
    const stretch = isPacked(work, layout, access) ? length : width;
    return copiedShare(problem, layout, transfer) * copyingTime(unit, stretch);
  }
  const across = contiguousElements({ axes, extents: extents.with(0, 1) }, access);
  const [size, piece] = [perRegister(work, unit), shortestTransposed(work, unit)];
  const isRiffled = Math.abs(stride) <= longestRiffled(work, unit) && length >= Math.abs(stride) * width;
  const singly = CYCLES.element + CYCLES.loop / width;
  if (width < size || (across < piece && !isRiffled)) return spacedTime(problem, layout, transfer) ?? singly;
  const method = isRiffled
    ? "riffles"
    : across >= size && work.vectorBytes > PIECE_BYTES
      ? "squares"
      : "pieces";
  const block = { riffles: 1, squares: size, pieces: piece }[method];
  const overlap = (alignUp(across, block) / across) * (alignUp(width, size) / width);
  const moving = Math.max(unit, 4) * overlap * cyclesFor(work)[`${method}${isOutput ? "Out" : "In"}`];
  // The last tile may be too narrow to transpose.
  const left = axes[0].size % width;
  const ragged = left < size ? (singly * left) / axes[0].size : 0;
  const bouncing = !isRiffled && bouncesAvoidably(problem, layout, transfer) ? copyingTime(unit, across) : 0;
  return moving + bouncing + CYCLES.rectangle / (width * across) + ragged;
}

/** For each distinct element. What is the same in every step is written out once for each layer that differs. */
function flatStagingTime(problem: Problem, layout: TileLayout, transfer: Transfer): number {
  const { access, unit } = transfer;
  const [width, height] = layout.extents;
  if (liesFlat(layout, access))
    return copiedShare(problem, layout, transfer) * copyingTime(unit, width * height);
  const [, steps, layers] = layout.axes;
  if (steps.strides[access] !== 0)
    return (
      cyclesFor(problem.work).spread + CYCLES.repeat * Math.ceil(width / perRegister(problem.work, unit))
    );
  const share = layers.strides[access] === 0 ? 0 : height / steps.size;
  const isSpread = layout.axes[0].strides[access] === 0;
  return share * (isSpread ? CYCLES.repeat * height : (CYCLES.stretch * (1 + Math.log2(height))) / width);
}

/** Later stages read a band again, each step its states, and windows their rings. */
function revisiting(problem: Problem, layout: TileLayout): number {
  const { work, ringBytes } = problem;
  const [width, , depth] = layout.extents;
  const bytesPerElement = work.transfers.reduce((total, { unit }) => total + unit, 0);
  const band = work.stages > 1 ? bytesPerElement * bandElements(problem, layout, ["reduced", "scanned"]) : 0;
  const states = layout.walk === "across" ? 2 * work.stateBytes * width : 0;
  const rings = ringBytes * alignUp(width, work.lanes) * depth;
  return (
    CYCLES.states * overflow(states, L1_BYTES) +
    CYCLES.band * overflow(band, L2_BYTES) +
    cyclesFor(work).nearRings * overflow(rings, L2_BYTES) +
    cyclesFor(work).farRings * overflow(rings, L3_BYTES)
  );
}

/** The factor by which too few or too large tasks are worse. Only a scan or a later stage keeps a band in one task. */
function idling(problem: Problem, layout: TileLayout, enoughTasks: number): number {
  const { work, elements } = problem;
  if (layout.pipelined || (!work.scans && work.stages === 1)) return 1;
  const serial = bandElements(problem, layout, work.stages > 1 ? ["reduced", "scanned"] : ["scanned"]);
  const wanted = Math.min(enoughTasks, elements / TASK_ELEMENTS);
  return Math.sqrt(Math.max((wanted * serial) / elements, 1)) * Math.max(serial / MAX_TASK_ELEMENTS, 1);
}
