// Cuts a sweep's positions into work for threads.
//
// One axis gives the lanes, and is cut into strips. One strip, at fixed positions on the other axes, is a run. Runs
// are numbered by nested loops, kept axes outermost and the scanned one innermost, so that each scan and each
// reduction is a stretch of consecutive runs. The runs form lines of equal length, and a task is one piece of a line.
//
// Nothing here looks at the number of threads, so the order in which a sum is taken cannot depend on it.
import {
  type Axis,
  type Geometry,
  isWideType,
  machineTypeOf,
  type Role,
  type Sweep,
} from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import type { Counts } from "./block.js";
import type { Machine } from "./code.js";
import { alignUp, maxStrip, type Variant } from "./frame.js";

const TASK_ELEMENTS = 1 << 15;
/** Below this many elements every shape takes the plainest schedule, so small shapes share one compiled kernel. */
const TUNED_ELEMENTS = 1 << 15;
/** Rows shorter than this cost more in ragged ends than strided access to a longer axis does. */
const SHORT_ROW = 32;
/** Short enough that the lines a strided run touches are still cached for the next run. */
const STRIDED_STRIP = 256;
/** With fewer scans than this, threads must share each of them. */
const FEW_SCANS = 8;
/** A partial state across the lanes is as large as a run, so it must stand for many. */
const RUNS_PER_WIDE_PARTIAL = 256;

/** A loop over runs. Its last stride is that of the position along the lane axis. */
export type Loop = Axis;

export interface Tiling extends Omit<Counts, `${string}At` | "loops" | "streams"> {
  readonly variant: Variant;
  readonly lane: Axis;
  /** Innermost first. */
  readonly loops: readonly Loop[];
  /** How many tasks can make progress at once. */
  readonly parallelism: number;
}

const NESTING: readonly Role[] = ["kept", "reduced", "scanned"];

/** Two registers of the widest input dtype, or four small ones, keep the vector units busy with little spilling. */
function laneCount({ accesses: streams }: Sweep, { vectorBytes }: Machine): number {
  const wide = streams.some((stream) => stream.kind === "input" && isWideType(machineTypeOf(stream.dtype)));
  return Math.max(2 * vectorBytes, 64) / (wide ? 8 : 4);
}

function chooseLane(axes: readonly Axis[], memoryStrides: (axis: Axis) => number[]): Axis {
  if (sizeOf(axes.map(({ size }) => size)) < TUNED_ELEMENTS) return axes[axes.length - 1];
  const best = (score: (axis: Axis) => number): Axis => axes.reduce((a, b) => (score(b) >= score(a) ? b : a));
  const densest = best((axis) => memoryStrides(axis).filter((stride) => stride === 1).length);
  const longest = best(({ size }) => size);
  return densest.size < SHORT_ROW ? longest : densest;
}

function chooseVariant(sweep: Sweep, axes: readonly Axis[], lane: Axis, machine: Machine): Variant {
  const reduction = sweep.reductions.length > 0 && lane.role === "kept" ? "across" : "along";
  const plain = { lanes: laneCount(sweep, machine), scan: "along", reduction } as const;
  if (sweep.scans.length === 0) return plain;
  if (lane.role !== "scanned") return { ...plain, scan: "across" };
  const scanCount = sizeOf(axes.map(({ size }) => size)) / lane.size;
  return scanCount < FEW_SCANS && lane.size >= 4 * TASK_ELEMENTS ? { ...plain, scan: "pipelined" } : plain;
}

function chooseStrip(variant: Variant, lane: Axis, isStrided: boolean): number {
  if (variant.scan === "pipelined") return maxStrip(variant);
  if (isStrided) return Math.min(STRIDED_STRIP, alignUp(lane.size, variant.lanes));
  // Strips are all that threads can share of a scan across the lanes.
  const wanted =
    variant.scan === "across" ? Math.max(lane.size / 4, Math.min(lane.size, STRIDED_STRIP)) : lane.size;
  return Math.min(alignUp(wanted, variant.lanes), maxStrip(variant));
}

export function tile(sweep: Sweep, { axes }: Geometry, machine: Machine): Tiling {
  const memoryStrides = ({ strides }: Axis): number[] =>
    strides.filter((_, stream) => sweep.accesses[stream].kind !== "index");
  const lane = chooseLane(axes, memoryStrides);
  const variant = chooseVariant(sweep, axes, lane, machine);
  const isStrided = memoryStrides(lane).some((stride) => Math.abs(stride) > 1);
  const strip = chooseStrip(variant, lane, isStrided);

  const strips = {
    role: lane.role,
    size: Math.ceil(lane.size / strip),
    strides: [...lane.strides, 1].map((stride) => stride * strip),
  };
  const others = axes
    .filter((axis) => axis !== lane)
    .map((axis) => ({ ...axis, strides: [...axis.strides, 0] }));
  const nest = (isStrided ? [strips, ...others] : [...others, strips]).sort(
    (a, b) => NESTING.indexOf(a.role) - NESTING.indexOf(b.role),
  );
  const runsOver = (...roles: Role[]): number =>
    sizeOf(nest.filter(({ role }) => roles.includes(role)).map(({ size }) => size));

  const [runs, scanRuns] = [runsOver(...NESTING), runsOver("scanned")];
  const reductionRuns = sweep.reductions.length > 0 ? runsOver("reduced", "scanned") : scanRuns;
  const wanted = Math.max(
    Math.ceil(TASK_ELEMENTS / strip),
    variant.reduction === "across" && reductionRuns > RUNS_PER_WIDE_PARTIAL ? RUNS_PER_WIDE_PARTIAL : 1,
  );

  // A task holds whole reductions if it can, else whole scans of one reduction, else part of one scan.
  const scanIsCut = variant.scan === "pipelined" || scanRuns > 4 * wanted;
  const reductionIsCut = scanIsCut || reductionRuns > Math.max(wanted, scanRuns);
  const lineRuns = scanIsCut ? scanRuns : reductionIsCut ? reductionRuns : runs;
  const unit = scanIsCut ? 1 : reductionIsCut ? scanRuns : reductionRuns;
  const taskRuns = variant.scan === "pipelined" ? 1 : alignUp(wanted, unit);
  const [lines, pieces] = [runs / lineRuns, Math.ceil(lineRuns / taskRuns)];

  const loops = nest.filter(({ size }) => size > 1).reverse();
  return {
    variant,
    lane,
    loops: loops.length > 0 ? loops : [strips],
    laneSize: lane.size,
    strip,
    lines,
    pieces,
    lineRuns,
    taskRuns,
    scanRuns,
    reductionRuns,
    partials: reductionIsCut && sweep.reductions.length > 0 ? pieces * (reductionRuns / lineRuns) : 1,
    scanIsCut: Number(scanIsCut),
    mayStop: Number(
      sweep.stores.length === 0 &&
        sweep.reductions.length === 1 &&
        reductionRuns === runs &&
        variant.reduction === "along" &&
        !sweep.accesses.some(({ kind }) => kind === "gathered"),
    ),
    parallelism: scanIsCut && variant.scan !== "pipelined" ? lines : lines * pieces,
  };
}
