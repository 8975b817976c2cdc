// A rough time for a layout, in cycles of one core for each element. It is used only to rank layouts, and knows nothing
// of the number of threads, so the order in which a sum is taken cannot depend on that.
import { sizeOf } from "@opfuse/core/internal";
import { alignUp, LINE_BYTES } from "../schedule/block.js";
import { PIECE_BYTES } from "../schedule/code.js";
import {
  bandElements,
  contiguousElements,
  type Problem,
  streamMask,
  TASK_ELEMENTS,
  type TileLayout,
} from "./problem.js";
import type { Transfer } from "./workload.js";

const CYCLES = {
  /** To find a tile, and for each operand to open it. */
  tile: 120,
  operand: 50,
  /** To start an innermost loop, and for each operand in it. */
  loop: 6,
  pointer: 2,
  /** The latency of a combiner, which bounds a loop that has one vector of state. */
  step: 4,
  /** For a state in scratch: to load and store each byte, and to get it back after a store. */
  state: 0.03,
  reload: 14,
  /** To write one row's result by itself. */
  result: 20,
  /** For each byte that comes from memory, and for each jump to another place in it. */
  byte: 0.25,
  jump: 60,
  /** Staging: for each byte copied or transposed, each stretch copied, and each element moved alone. */
  copy: 0.03,
  transpose: 0.06,
  stretch: 12,
  element: 1.3,
} as const;

const L1_BYTES = 24 << 10;
const L2_BYTES = 256 << 10;
/** With fewer independent tasks than this, some threads of an ordinary machine would be idle. */
const ENOUGH_TASKS = 16;
/** A task holds up the event loop, and an abort, for as long as it runs. */
const MAX_TASK_ELEMENTS = 1 << 21;

/** How many times `bytes` has doubled since it outgrew a cache. */
const overflow = (bytes: number, cache: number): number => Math.log2(Math.max(bytes / cache, 1));

export function estimate(problem: Problem, layout: TileLayout): number {
  const extents = layout.extents.map((extent, index) => {
    const { size } = layout.axes[index];
    return size / Math.ceil(size / extent);
  });
  const tile = { ...layout, extents };
  const moves = problem.work.transfers.map((transfer) => movement(problem, layout, tile, transfer));
  const total = (part: keyof Movement): number => moves.reduce((sum, move) => sum + move[part], 0);
  const staging = total("staging") * (1 + overflow(total("stagedBytes"), L1_BYTES) / 2);
  const time =
    computing(problem, tile) + looping(problem, tile) + staging + total("memory") + spilling(problem, layout);
  return time * idling(problem, layout);
}

function computing(problem: Problem, layout: TileLayout): number {
  const { lanes, elementTime, scanLevelTime, reductionLevelTime, finishTime, reduces, stateBytes } =
    problem.work;
  const [width] = layout.axes;
  const levels = Math.log2(lanes);
  const walking = {
    along: elementTime + levels * scanLevelTime,
    across: Math.max(elementTime + stateBytes * CYCLES.state, CYCLES.reload / layout.extents[0]),
    down: Math.max(elementTime, CYCLES.step / lanes),
  };
  const inLoop = walking[layout.walk] + (layout.pipelined ? 0.25 + 2 * scanLevelTime : 0);
  const perRow =
    width.role === "kept" ? finishTime : CYCLES.result + lanes * (levels * reductionLevelTime + finishTime);
  const rowLength = sizeOf(problem.axes.map(({ role, size }) => (role === "kept" ? 1 : size)));
  return (inLoop * alignUp(width.size, lanes)) / width.size + (reduces ? perRow / rowLength : 0);
}

function looping({ work }: Problem, { extents, walk }: TileLayout): number {
  const operands = work.transfers.length;
  const perLoop = walk !== "down" ? extents[0] : extents[1] * Math.min(extents[0], work.lanes);
  const loop = CYCLES.loop * (1 + 3 * work.spans.length) + CYCLES.pointer * operands;
  return work.stages * ((CYCLES.tile + CYCLES.operand * operands) / sizeOf(extents) + loop / perLoop);
}

interface Movement {
  readonly memory: number;
  readonly staging: number;
  readonly stagedBytes: number;
}

function movement(problem: Problem, layout: TileLayout, tile: TileLayout, transfer: Transfer): Movement {
  const { access, unit } = transfer;
  const distinct = sizeOf(tile.extents.filter((_, index) => tile.axes[index].strides[access] !== 0));
  const share = distinct / sizeOf(tile.extents);
  const operandBytes =
    unit * sizeOf(problem.axes.map(({ size, strides }) => (strides[access] === 0 ? 1 : size)));
  const jumps = (CYCLES.jump * (transfer.isOutput ? 2 : 1)) / contiguousElements(layout, access);
  const memory = operandBytes > L2_BYTES ? unit * CYCLES.byte + Math.min(jumps, LINE_BYTES * CYCLES.byte) : 0;
  const staging =
    stagingTime(problem, layout, transfer) * (transfer.isOutput ? 1 : Math.min(problem.work.stages, 2));
  return { memory: share * memory, staging: share * staging, stagedBytes: staging > 0 ? distinct * unit : 0 };
}

/** For each distinct element. It follows the cases of schedule/staging.ts. */
function stagingTime(
  { work, streams }: Problem,
  layout: TileLayout,
  { access, unit, isOutput }: Transfer,
): number {
  const { axes, extents, walk } = layout;
  const [width] = extents;
  const stride = axes[0].strides[access];
  const length = contiguousElements(layout, access);
  if (stride === 0) return unit >= 4 ? 3 : work.lanes * CYCLES.element;
  if (stride === 1) {
    const mask = streams ? streamMask(layout, access, unit, work.lanes) : 0;
    const isAligned =
      mask >= 0 && axes.slice(1).every(({ strides }) => ((strides[access] * unit) & mask) === 0);
    if (!isOutput || (width % work.lanes === 0 && isAligned)) return 0;
    return unit * CYCLES.copy + CYCLES.stretch / (walk !== "down" || width <= work.lanes ? length : width);
  }
  const across = Math.min(length, extents[1] * extents[2]);
  if (unit < 4 || across < PIECE_BYTES / unit || width < work.vectorBytes / unit)
    return CYCLES.element + CYCLES.loop / width;
  const overlap = alignUp(across, PIECE_BYTES / unit) / across;
  return unit * (CYCLES.transpose * overlap + (isOutput && streams ? CYCLES.copy : 0));
}

/** Later stages read a band again, and windows their rings. */
function spilling(problem: Problem, layout: TileLayout): number {
  const { work, ringBytes } = problem;
  const bytesPerElement = work.transfers.reduce((total, { unit }) => total + unit, 0);
  const band = work.stages > 1 ? bytesPerElement * bandElements(problem, layout, ["reduced", "scanned"]) : 0;
  const [width, , depth] = layout.extents;
  const rings = ringBytes * alignUp(width, work.lanes) * depth;
  const states = layout.walk === "across" ? work.stateBytes * width : 0;
  return (
    0.1 * overflow(2 * states, L1_BYTES) +
    0.3 * overflow(band, L2_BYTES) +
    0.1 * overflow(rings, L1_BYTES) +
    0.3 * overflow(rings, L2_BYTES)
  );
}

/** The factor by which too few or too large tasks are worse. Only a scan or a later stage keeps a band in one task. */
function idling(problem: Problem, layout: TileLayout): number {
  const { work, elements } = problem;
  if (layout.pipelined || (!work.scans && work.stages === 1)) return 1;
  const serial = bandElements(problem, layout, work.stages > 1 ? ["reduced", "scanned"] : ["scanned"]);
  const wanted = Math.min(ENOUGH_TASKS, elements / TASK_ELEMENTS);
  return Math.sqrt(Math.max((wanted * serial) / elements, 1)) * Math.max(serial / MAX_TASK_ELEMENTS, 1);
}
