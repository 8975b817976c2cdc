// Writes a tiling down as a kernel reads it, and lays out the areas that it needs in the block and in scratch.
import type { Axis, Geometry, StagedSweep } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import {
  alignUp,
  FIELD_SLOTS,
  PADDING_BYTES,
  SETTING_SLOTS,
  type Slots,
  TILE_AXES,
  unitOf,
} from "../schedule/block.js";
import type { Scheduled } from "../schedule/tasks.js";
import { contiguousElements, streamMask } from "./problem.js";
import type { Tiling } from "./tiling.js";
import type { Workload } from "./workload.js";

/** How much is asked for ahead of a loop along memory, over all its inputs. */
const PREFETCH_BYTES = 4096;

// Looked up once, since these run for every new size and a name that is put together is slow to find.
const STRIDE_SLOTS = TILE_AXES.map((name) => FIELD_SLOTS[`${name}Stride`]);
const STATE_SLOTS = {
  carry: [SETTING_SLOTS.carryMiddle, SETTING_SLOTS.carryOuter, SETTING_SLOTS.carrySlots],
  accumulator: [
    SETTING_SLOTS.accumulatorMiddle,
    SETTING_SLOTS.accumulatorOuter,
    SETTING_SLOTS.accumulatorSlots,
  ],
};

/** What does not depend on sizes. */
export interface KernelShape {
  readonly sweep: StagedSweep;
  readonly work: Workload;
  readonly slots: Slots;
}

/** Hands out areas one after another. The extra line keeps areas of equal size from falling on the same cache sets. */
class Areas {
  constructor(public end: number) {}

  take(bytes: number): number {
    const start = alignUp(this.end);
    this.end = bytes > 0 ? start + alignUp(bytes) + PADDING_BYTES : start;
    return start;
  }
}

/** How far the offsets within these extents go below the first, and above it. */
function reach(axes: readonly Axis[], extents: readonly number[], access: number): [number, number] {
  let [low, high] = [0, 0];
  for (let index = 0; index < axes.length; index++) {
    const distance = (extents[index] - 1) * axes[index].strides[access];
    if (distance < 0) low += distance;
    else high += distance;
  }
  return [low, high];
}

export class Parameters {
  /** The start of the block, but for the buffers' addresses and the scalars. */
  readonly values: Float64Array;
  /** The counters, which must start at zero. */
  readonly counters: readonly [start: number, end: number];
  readonly blockBytes: number;
  readonly scratchBytes: number;
  readonly #scratch: Areas;

  constructor(
    private readonly kernel: KernelShape,
    private readonly geometry: Geometry,
    private readonly tiling: Tiling,
    scheduled: Scheduled,
    private readonly threads: number,
  ) {
    const { sweep, slots } = kernel;
    this.values = new Float64Array(slots.loop(tiling.loops.length));
    this.#scratch = new Areas(scheduled.scratchBytes);
    this.#describeTiles();
    const [carrySlots, accumulatorSlots] = [this.#slotsOf("carry"), this.#slotsOf("accumulator")];
    for (const index of sweep.accesses.keys()) this.#describeAccess(index);

    const { values } = this;
    const { bands, bandTiles, scanTiles, parts, bandGroups, variant, layout } = tiling;
    const [width, height, depth] = layout.extents;
    const tileVectors = Math.ceil(width / variant.lanes) * height * depth;
    const carryBytes = carrySlots * scheduled.carryBytes;
    const accumulatorBytes = accumulatorSlots * scheduled.accumulatorBytes;
    const scratch = this.#scratch;
    values[SETTING_SLOTS.carriesAt] = scratch.take(carryBytes);
    values[SETTING_SLOTS.accumulatorsAt] = scratch.take(accumulatorBytes);
    values[SETTING_SLOTS.spillsAt] = scratch.take(
      tileVectors * scheduled.spillBytes * (variant.pipelined ? 1 : bandTiles),
    );
    values[SETTING_SLOTS.bounceAt] = scratch.take(variant.transposes ? 8 * width * height * depth : 0);
    for (const { length, ring } of kernel.work.spans) {
      const bytes = geometry.offsets[length] * ring.entryBytes + ring.tailBytes;
      values[slots.record(length) + FIELD_SLOTS.areaAt] = scratch.take(carrySlots * bytes);
    }
    this.scratchBytes = scratch.take(0);

    const block = new Areas(8 * values.length);
    const pipelines = variant.pipelined ? (bands * bandTiles) / scanTiles : 0;
    const meetings = parts > 1 && kernel.work.reduces ? bands : 0;
    values[SETTING_SLOTS.turnsAt] = block.take(pipelines * sweep.stages[0].scans.length * PADDING_BYTES);
    values[SETTING_SLOTS.arrivalsAt] = block.take(4 * (meetings + 1));
    this.counters = [values[SETTING_SLOTS.turnsAt], block.take(0)];
    values[SETTING_SLOTS.handoversAt] = block.take(pipelines * carryBytes);
    values[SETTING_SLOTS.partialsAt] = block.take(meetings * parts * accumulatorBytes);
    values[SETTING_SLOTS.totalsAt] = block.take(bandGroups * scheduled.totalBytes);
    this.blockBytes = block.take(0);
  }

  #describeTiles(): void {
    const { values, tiling, geometry } = this;
    const { sweep, slots } = this.kernel;
    const { layout, loops } = tiling;
    for (const [index, name] of TILE_AXES.entries()) {
      const at = SETTING_SLOTS[name];
      values[at] = layout.extents[index];
      values[at + 1] = layout.axes[index].size;
      values[at + 2] = Number(layout.axes[index].role === "kept");
    }
    for (const name of [
      "bands",
      "bandTiles",
      "scanTiles",
      "taskBands",
      "parts",
      "partTiles",
      "bandGroups",
      "halo",
      "segmentStride",
      "streams",
    ] as const)
      values[SETTING_SLOTS[name]] = Number(tiling[name]);
    values[SETTING_SLOTS.loops] = loops.length;
    values[SETTING_SLOTS.axisSize] = geometry.axes.find(({ role }) => role === "scanned")?.size ?? 0;

    const [{ stores, reductions }] = sweep.stages;
    values[SETTING_SLOTS.mayStop] = Number(
      sweep.stages.length === 1 &&
        stores.length === 0 &&
        reductions.length === 1 &&
        tiling.variant.reducesLanes &&
        geometry.axes.every(({ role }) => role !== "kept") &&
        geometry.gathers.size === 0,
    );
    for (const [level, { size, strides }] of loops.entries()) {
      const inBytes = strides.map(
        (stride, index) => stride * (sweep.accesses[index] ? unitOf(sweep.accesses[index]) : 1),
      );
      values.set([size, ...inBytes], slots.loop(level));
    }
  }

  /** A tile has a carry for each scan that it touches, and an accumulator for each row. */
  #slotsOf(kind: "carry" | "accumulator"): number {
    const { layout, variant } = this.tiling;
    const count = (index: number): number => {
      const isApart = kind === "carry" || layout.axes[index].role === "kept";
      return isApart ? Math.ceil(layout.extents[index] / (index === 0 ? variant.lanes : 1)) : 1;
    };
    const [middle, outer] = [count(variant.walk === "along" ? 1 : 0), count(2)];
    const [middleSlot, outerSlot, countSlot] = STATE_SLOTS[kind];
    this.values[middleSlot] = Number(middle > 1 && variant.walk !== "across");
    this.values[outerSlot] = outer > 1 ? middle : 0;
    this.values[countSlot] = middle * outer;
    return middle * outer;
  }

  #describeAccess(index: number): void {
    const { geometry, tiling } = this;
    const access = this.kernel.sweep.accesses[index];
    const unit = unitOf(access);
    const record = this.values.subarray(this.kernel.slots.record(index));
    record[FIELD_SLOTS.start] = geometry.offsets[index] * unit;
    for (let at = 0; at < STRIDE_SLOTS.length; at++)
      record[STRIDE_SLOTS[at]] = tiling.layout.axes[at].strides[index] * unit;

    if (access.kind === "gathered") {
      const { size, stride } = geometry.gathers.get(access) as { size: number; stride: number };
      record[FIELD_SLOTS.gatherSize] = size;
      record[FIELD_SLOTS.gatherStride] = stride * unit;
    } else if (access.kind === "input") {
      this.#describeStaging(record, index, unit, false);
      this.#describeBounds(record, index, unit);
      this.#describePrefetch(record, index, unit);
    } else if (access.kind === "output") {
      // A result that does not move along the lanes is written one element at a time, for which any stride will do.
      record[FIELD_SLOTS.widthStride] ||= unit;
      this.#describeStaging(record, index, unit, true);
      record[FIELD_SLOTS.streamMask] = streamMask(tiling.layout, index, unit, tiling.variant.lanes);
    }
  }

  /** A staging area has its axes in the order of memory, so that what is contiguous there can be moved at once. */
  #describeStaging(record: Float64Array, index: number, unit: number, isOutput: boolean): void {
    const { layout, variant } = this.tiling;
    const strides = layout.axes.map((axis) => Math.abs(axis.strides[index]));
    const [width, height, depth] = layout.extents.map((extent, at) => (strides[at] === 0 ? 1 : extent));
    const depthIsMinor = depth > 1 && (height === 1 || strides[2] < strides[1]);
    // The lanes past the end of one step may land on the next, if that is written after it.
    const isWrittenInOrder =
      (variant.walk !== "down" || width <= variant.lanes) && (!depthIsMinor || height === 1);
    const isPacked = isOutput && isWrittenInOrder && strides[0] <= 1 && !variant.mirrored.includes(index);
    const pitch = unit * (isPacked ? width : alignUp(width, variant.lanes));
    record[FIELD_SLOTS.depthIsMinor] = Number(depthIsMinor);
    record[FIELD_SLOTS.stagedHeight] = height === 1 ? 0 : depthIsMinor ? pitch * depth : pitch;
    record[FIELD_SLOTS.stagedDepth] = depth === 1 ? 0 : depthIsMinor ? pitch : pitch * height;
    record[FIELD_SLOTS.areaAt] = this.#scratch.take(pitch * height * depth + unit * variant.lanes);
  }

  #describeBounds(record: Float64Array, index: number, unit: number): void {
    const { geometry, tiling } = this;
    const { axes, extents } = tiling.layout;
    const displacement = geometry.displacements[index];
    const sizes = geometry.axes.map(({ size }) => size);
    const [low, high] = reach(geometry.axes, sizes, index).map(
      (end) => end + geometry.offsets[index] - displacement,
    );
    const isInPlace = axes[0].strides[index] === 1 || tiling.variant.mirrored.includes(index);
    const padded = isInPlace ? extents.with(0, alignUp(extents[0], tiling.variant.lanes)) : extents;
    const [below, above] = reach(axes, padded, index);
    record[FIELD_SLOTS.safeStart] = (low - below) * unit;
    record[FIELD_SLOTS.safeLength] = Math.max(high - above - (low - below) + 1, 0) * unit;
    record[FIELD_SLOTS.guardStart] = low * unit;
    const overreaches = displacement !== 0 || tiling.halo > 0 || tiling.variant.chained;
    record[FIELD_SLOTS.guardLength] = overreaches ? (high - low + 1) * unit : 0;
  }

  #describePrefetch(record: Float64Array, index: number, unit: number): void {
    const { layout, loops, variant } = this.tiling;
    const [width] = layout.extents;
    const stride = layout.axes[0].strides[index];
    const toNext = (loop: Axis | undefined): number => (loop?.strides[index] ?? 0) * unit;
    const length = contiguousElements(layout, index);
    const isOneStretch = length >= sizeOf(layout.extents);
    const inputs = this.kernel.work.transfers.filter(({ isOutput }) => !isOutput).length;
    const bytes = Math.ceil(PREFETCH_BYTES / inputs);
    const steps = Math.ceil(bytes / (width * unit));
    const followsSteps = variant.walk === "across" || steps < layout.extents[1] / 4;
    // The threads take the tiles of a chained scan in turn.
    record[FIELD_SLOTS.ahead] = toNext(loops[0]) * (variant.chained ? this.threads : 1);
    if (!variant.transposes && variant.walk !== "down" && stride === 1) {
      if (isOneStretch) record[FIELD_SLOTS.ahead] = bytes;
      else if (followsSteps) record[FIELD_SLOTS.ahead] = steps * layout.axes[1].strides[index] * unit;
    }
    record[FIELD_SLOTS.aheadBand] = toNext(loops.find(({ role }) => role === "kept"));
    const direction = layout.axes.some(({ strides }) => strides[index] === -1) ? -1 : 1;
    const step = direction * variant.lanes * unit;
    record[FIELD_SLOTS.aheadStep] = isOneStretch || Math.abs(stride) > 1 ? step : 0;
    record[FIELD_SLOTS.aheadStretch] = step * Math.ceil(length / variant.lanes);
    record[FIELD_SLOTS.aheadStride] = stride * unit;
  }
}
