// Cuts a sweep's positions into work for threads.
//
// Tiles are numbered by nested loops, kept axes outermost and the scanned one innermost. So the tiles of one scan are
// consecutive, and so are those of a band: all that cover the same rows. A task has several bands, or part of one.
import type { Axis, Geometry, Role } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import { goesBackward } from "#tuning/tiling/backward";
import { widenBands } from "#tuning/tiling/bands";
import { drainedOutputs, drainingTime } from "#tuning/tiling/drains";
import { overlaps } from "#tuning/tiling/overlaps";
import { seldomPicks } from "#tuning/tiling/picks";
import { spacingsOf } from "#tuning/tiling/spaced";
import { streamsOutputs } from "#tuning/tiling/streaming";
import { alignUp } from "../schedule/block.js";
import type { Variant } from "../schedule/variant.js";
import { chainOf } from "./chain.js";
import { estimate } from "./cost.js";
import { flatLayout } from "./flat.js";
import { cutIntoSegments, type Segmentation } from "./halo.js";
import { chooseLayout, narrowed } from "./layout.js";
import {
  bytesWithin,
  extentAlong,
  goesInStrips,
  hasWholeRows,
  isMirrored,
  mainOutputs,
  type Problem,
  STREAMED_BYTES,
  skews,
  TASK_ELEMENTS,
  type TileLayout,
  unrolls,
} from "./problem.js";
import type { Workload } from "./workload.js";

/** Innermost first. */
const NESTING: readonly Role[] = ["scanned", "reduced", "kept"];
/** A part leaves a state for each row of its tile, so it must stand for many elements of each. */
const STEPS_PER_PARTIAL = 256;

export interface Tasks {
  readonly bands: number;
  readonly bandTiles: number;
  readonly scanTiles: number;
  readonly taskBands: number;
  readonly parts: number;
  readonly partTiles: number;
  readonly bandGroups: number;
}

export interface Tiling {
  readonly tasks: Tasks;
  readonly variant: Variant;
  /** On the variant's lanes. */
  readonly work: Workload;
  /** What the layout was chosen for. */
  readonly problem: Problem;
  readonly layout: TileLayout;
  /** The layout before its bands were fitted to the threads. Any choice that could change a result must go by this. */
  readonly forAnyThreads: TileLayout;
  /** Innermost first. Their strides are those of the accesses, and then of `OWN_CURSORS`. */
  readonly loops: readonly Axis[];
  readonly halo: number;
  readonly segmentStride: number;
  readonly streams: boolean;
}

function problemOf(work: Workload, geometry: Geometry, { axes, segments }: Segmentation): Problem {
  const movedBytes = Math.max(bytesWithin(work.transfers, axes), 2 * bytesWithin(mainOutputs(work), axes));
  return {
    work,
    axes,
    segments,
    elements: sizeOf(axes.map(({ size }) => size)),
    ringBytes: work.spans.reduce(
      (total, { length, ring }) => total + (geometry.offsets[length] * ring.entryBytes) / work.lanes,
      0,
    ),
    streams: movedBytes >= STREAMED_BYTES,
  };
}

interface Choice {
  readonly problem: Problem;
  readonly cut: Segmentation;
  readonly layout: TileLayout;
}

/** The best of the searched layouts, unless a chain, a flat tile or half as many lanes would be quicker. */
function choose(problem: Problem, cut: Segmentation): Choice {
  const searched = { problem, cut, layout: chooseLayout(problem) };
  const [chain, flat, narrow] = [chainOf(problem), flatLayout(problem), narrowed(problem)];
  if (!chain && !flat && !narrow) return searched;
  const choices: Choice[] = [searched];
  if (chain) choices.push({ ...chain, problem: { ...problem, axes: chain.cut.axes } });
  if (flat) choices.push({ problem, cut, layout: flat });
  if (narrow) choices.push({ problem: narrow, cut, layout: chooseLayout(narrow) });
  const costs = choices.map(
    (choice) =>
      estimate(choice.problem, choice.layout) + (flat ? drainingTime(choice.problem, choice.layout) : 0),
  );
  // Where latency bounds both, fewer lanes tie, and do less work.
  return choices[costs.lastIndexOf(Math.min(...costs))];
}

export function tile(sweepWork: Workload, geometry: Geometry, threads: number): Tiling {
  const forWindows = cutIntoSegments(geometry, sweepWork);
  const {
    problem,
    cut,
    layout: forAnyThreads,
  } = choose(problemOf(sweepWork, geometry, forWindows), forWindows);
  const chosen = widenBands(problem, forAnyThreads, threads);
  const { work } = problem;
  const chained = cut !== forWindows;
  const { layout, halo } = withHalo(chosen, cut);
  const loops = loopsOver(cut, chosen, halo);
  const { walk, pipelined, transposes } = layout;
  const reducesLanes = work.reduces && layout.axes[0].role !== "kept";
  const mirrored = work.transfers.map(({ access }) => access).filter((access) => isMirrored(layout, access));
  const steadies = work.spans.length > 0 && sizeOf(geometry.axes.map(({ size }) => size)) >= TASK_ELEMENTS;
  return {
    variant: {
      lanes: work.lanes,
      walk,
      reducesLanes,
      wholeRows: hasWholeRows(problem, layout),
      flat: layout.flat ?? false,
      overlapped: overlaps(problem, layout),
      pipelined,
      chained,
      steadies,
      skewed: skews(problem, layout),
      seldomPicks: seldomPicks(work, layout),
      transposes,
      inStrips: goesInStrips(work, layout),
      unrolledSteps: unrolls(problem, layout) ? layout.extents[1] : 0,
      backward: goesBackward(problem, layout),
      mirrored,
      spacings: spacingsOf(problem, layout),
      drained: drainedOutputs(problem, layout),
    },
    work,
    problem,
    layout,
    forAnyThreads,
    loops,
    halo,
    segmentStride: layout.axes[0] === cut.segments ? cut.length : 0,
    streams: streamsOutputs(problem, layout),
    tasks: tasksOver(loops, layout, work),
  };
}

/** Lengthens the segments by a halo of whole tiles. */
function withHalo(layout: TileLayout, cut: Segmentation): { layout: TileLayout; halo: number } {
  if (cut.halo === 0) return { layout, halo: 0 };
  const [scanned, halo] = [layout.axes[1], alignUp(cut.halo, layout.extents[1])];
  return {
    layout: { ...layout, axes: layout.axes.with(1, { ...scanned, size: scanned.size + halo }) },
    halo,
  };
}

function loopsOver({ axes, segments, length }: Segmentation, layout: TileLayout, halo: number): Axis[] {
  const loops: Axis[] = [];
  for (const role of NESTING) {
    for (let dim = axes.length - 1; dim >= 0; dim--) {
      const axis = axes[dim];
      if (axis.role !== role) continue;
      const extent = extentAlong(layout, axis);
      const size = Math.ceil((axis.size + (role === "scanned" ? halo : 0)) / extent);
      if (size === 1) continue;
      const strides = axis.strides.map((stride) => stride * extent);
      for (const each of layout.axes) strides.push(each === axis ? extent : 0);
      strides.push(extent * (axis === segments ? length : Number(role === "scanned")));
      loops.push({ size, role, strides });
    }
  }
  return loops;
}

/** A task holds whole bands if it can, else whole scans of one band. Only a pipelined scan is cut. */
function tasksOver(loops: readonly Axis[], layout: TileLayout, work: Workload): Tasks {
  const tilesOver = (wanted: Role): number =>
    loops.reduce((tiles, { role, size }) => (role === wanted ? tiles * size : tiles), 1);
  const [bands, scanTiles] = [tilesOver("kept"), tilesOver("scanned")];
  const bandTiles = tilesOver("reduced") * scanTiles;
  const { extents, axes, pipelined } = layout;
  const rows = sizeOf(extents.map((extent, index) => (axes[index].role === "kept" ? extent : 1)));
  const states = axes[0].role === "kept" ? rows : rows * work.lanes;

  const wanted = Math.ceil(TASK_ELEMENTS / sizeOf(extents));
  const wantedOfPart = Math.max(wanted, Math.ceil((STEPS_PER_PARTIAL * states) / sizeOf(extents)));
  const partTiles = pipelined
    ? 1
    : work.stages > 1
      ? bandTiles
      : Math.min(alignUp(wantedOfPart, scanTiles), bandTiles);
  const parts = Math.ceil(bandTiles / partTiles);
  const taskBands = parts > 1 ? 1 : Math.ceil(wanted / bandTiles);
  return {
    bands,
    bandTiles,
    scanTiles,
    taskBands,
    parts,
    partTiles,
    bandGroups: Math.ceil(bands / taskBands),
  };
}
