// Writes a tiling down as a kernel reads it, and lays out the areas that it needs in the block and in scratch.
import type { Axis, Geometry, StagedSweep } from "@opfuse/codegen/internal";
import { describeLookahead } from "#tuning/tiling/lookahead";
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
import { depthIsMinor, isPacked, streamMask } from "./problem.js";
import type { Tiling } from "./tiling.js";

// Looked up once, since these run for every new size and a name that is put together is slow to find.
const AXIS_SLOTS = TILE_AXES.map((name) => SETTING_SLOTS[name]);
const STRIDE_SLOTS = TILE_AXES.map((name) => FIELD_SLOTS[`${name}Stride`]);
const STATE_SLOTS = {
  carry: [SETTING_SLOTS.carryMiddle, SETTING_SLOTS.carryOuter, SETTING_SLOTS.carrySlots],
  accumulator: [
    SETTING_SLOTS.accumulatorMiddle,
    SETTING_SLOTS.accumulatorOuter,
    SETTING_SLOTS.accumulatorSlots,
  ],
};

const SLAB_SLOTS = 2048;
let slab = { buffer: new ArrayBuffer(0), used: 0 };

/** Zeros, cut from a shared buffer: one of their own would take longer to allocate and free than a small kernel runs. */
function zeroedSlots(count: number): Float64Array {
  if (slab.used + 8 * count > slab.buffer.byteLength)
    slab = { buffer: new ArrayBuffer(8 * Math.max(count, SLAB_SLOTS)), used: 0 };
  slab.used += 8 * count;
  return new Float64Array(slab.buffer, slab.used - 8 * count, count);
}

/** What does not depend on sizes. */
export interface KernelShape {
  readonly sweep: StagedSweep;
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

/** How far the offsets within some extents of `axes` go below the first, and above it. By default, the whole axes. */
function reach(
  axes: readonly Axis[],
  access: number,
  extents?: readonly number[],
): { low: number; high: number } {
  const ends = { low: 0, high: 0 };
  for (let at = 0; at < axes.length; at++) {
    const distance = ((extents?.[at] ?? axes[at].size) - 1) * axes[at].strides[access];
    if (distance < 0) ends.low += distance;
    else ends.high += distance;
  }
  return ends;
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
    threads: number,
  ) {
    const { sweep, slots } = kernel;
    this.values = zeroedSlots(slots.loop(tiling.loops.length));
    this.#scratch = new Areas(scheduled.scratchBytes);
    this.#describeTiles();
    const [carrySlots, accumulatorSlots] = [this.#slotsOf("carry"), this.#slotsOf("accumulator")];
    for (let index = 0; index < sweep.accesses.length; index++) this.#describeAccess(index);

    const { values } = this;
    if (tiling.loops.length > 0) describeLookahead(values, slots, tiling, threads);
    const { variant, layout } = tiling;
    const { bands, bandTiles, scanTiles, parts, bandGroups } = tiling.tasks;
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
    values[SETTING_SLOTS.bounceAt] = scratch.take(
      variant.transposes || variant.backward ? 8 * width * height * depth : 0,
    );
    for (const { length, ring } of tiling.work.spans) {
      const bytes = geometry.offsets[length] * ring.entryBytes + ring.tailBytes;
      values[slots.record(length) + FIELD_SLOTS.areaAt] = scratch.take(carrySlots * bytes);
    }
    this.scratchBytes = scratch.take(0);

    const block = new Areas(8 * values.length);
    const pipelines = variant.pipelined ? (bands * bandTiles) / scanTiles : 0;
    const meetings = parts > 1 && tiling.work.reduces ? bands : 0;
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
    const { layout, loops, tasks } = tiling;
    for (let index = 0; index < AXIS_SLOTS.length; index++) {
      const at = AXIS_SLOTS[index];
      values[at] = layout.extents[index];
      values[at + 1] = layout.axes[index].size;
      values[at + 2] = Number(layout.axes[index].role === "kept");
    }
    values[SETTING_SLOTS.bands] = tasks.bands;
    values[SETTING_SLOTS.bandTiles] = tasks.bandTiles;
    values[SETTING_SLOTS.scanTiles] = tasks.scanTiles;
    values[SETTING_SLOTS.taskBands] = tasks.taskBands;
    values[SETTING_SLOTS.parts] = tasks.parts;
    values[SETTING_SLOTS.partTiles] = tasks.partTiles;
    values[SETTING_SLOTS.bandGroups] = tasks.bandGroups;
    values[SETTING_SLOTS.halo] = tiling.halo;
    values[SETTING_SLOTS.segmentStride] = tiling.segmentStride;
    values[SETTING_SLOTS.streams] = Number(tiling.streams);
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
    for (let level = 0; level < loops.length; level++) {
      const { size, strides } = loops[level];
      const at = slots.loop(level);
      values[at] = size;
      for (let index = 0; index < strides.length; index++)
        values[at + 1 + index] =
          strides[index] * (index < sweep.accesses.length ? unitOf(sweep.accesses[index]) : 1);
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
      record[FIELD_SLOTS.safeLength] = Math.max(
        size - Math.ceil(tiling.variant.lanes / Math.max(stride, 0)),
        0,
      );
    } else if (access.kind === "input") {
      this.#describeStaging(record, index, unit, false);
      this.#describeBounds(record, index, unit);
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
    const extent = (at: number): number =>
      layout.axes[at].strides[index] === 0 && !(variant.flat && at < 2) ? 1 : layout.extents[at];
    const width = extent(0);
    const height = extent(1);
    const depth = extent(2);
    const isSwapped = !variant.flat && depthIsMinor(layout, index);
    const hasPadding = !variant.flat && !(isOutput && isPacked(this.tiling.work, layout, index));
    const pitch = unit * (hasPadding ? alignUp(width, variant.lanes) : width);
    record[FIELD_SLOTS.depthIsMinor] = Number(isSwapped);
    record[FIELD_SLOTS.stagedHeight] = height === 1 ? 0 : isSwapped ? pitch * depth : pitch;
    record[FIELD_SLOTS.stagedDepth] = depth === 1 ? 0 : isSwapped ? pitch : pitch * height;
    record[FIELD_SLOTS.areaAt] = this.#scratch.take(pitch * height * depth + unit * variant.lanes);
  }

  #describeBounds(record: Float64Array, index: number, unit: number): void {
    const { geometry, tiling } = this;
    const { axes, extents } = tiling.layout;
    const displacement = geometry.displacements[index];
    const first = geometry.offsets[index] - displacement;
    const whole = reach(geometry.axes, index);
    const low = first + whole.low;
    const high = first + whole.high;
    const isInPlace = axes[0].strides[index] === 1 || tiling.variant.mirrored.includes(index);
    const { flat, lanes } = tiling.variant;
    const padded = isInPlace
      ? extents.with(0, flat ? extents[0] + lanes : alignUp(extents[0], lanes))
      : extents;
    const { low: below, high: above } = reach(axes, index, padded);
    record[FIELD_SLOTS.safeStart] = (low - below) * unit;
    record[FIELD_SLOTS.safeLength] = Math.max(high - above - (low - below) + 1, 0) * unit;
    record[FIELD_SLOTS.guardStart] = low * unit;
    const overreaches = displacement !== 0 || tiling.halo > 0 || tiling.variant.chained;
    record[FIELD_SLOTS.guardLength] = overreaches ? (high - low + 1) * unit : 0;
  }
}
