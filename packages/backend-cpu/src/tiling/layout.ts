// Which axes a tile spans, and how far. Small shapes take the order of memory. For the rest, every sensible assignment
// of axes is grown into the tile that the cost model likes best, and the cheapest wins.
import type { Axis, Role } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import { alignUp } from "../schedule/block.js";
import type { Variant } from "../schedule/variant.js";
import { estimate } from "./cost.js";
import {
  bandElements,
  hasWholeRows,
  type Problem,
  SEARCHED_ELEMENTS,
  TASK_ELEMENTS,
  type TileLayout,
} from "./problem.js";
import { sharingSearches } from "./similar.js";
import type { Workload } from "./workload.js";

const PLAIN_TILE = 1 << 11;
export const MAX_TILE = 1 << 13;
export const LEAST_PIPELINED = 4 * TASK_ELEMENTS;
const HEIGHTS_TRIED = 3;
const SHORT_AXIS = 16;
/** Fewer registers side by side hide less latency. */
const NARROW_SLOWDOWN = 1.25;

type Assignment = Pick<TileLayout, "axes" | "walk">;

export const canPipeline = ({ accumulates, spans, stages }: Workload): boolean =>
  accumulates && spans.length === 0 && stages === 1;

/** Stands in for an axis that the shape lacks. */
export const unitAxis = (role: Role, like: Axis): Axis => ({
  size: 1,
  role,
  strides: like.strides.map(() => 0),
});

export const chooseLayout = (problem: Problem): TileLayout =>
  problem.elements < SEARCHED_ELEMENTS ? plainLayout(problem) : sharingSearches(problem, search);

function search(problem: Problem): TileLayout {
  const preferred = byNearness(problem);
  const candidates = (problem.widths ?? widthsAmong(problem.work, problem.axes))
    .flatMap((width) => assignments(problem, width, preferred))
    .flatMap((assignment) => [false, true].flatMap((pipelined) => grow(problem, assignment, pipelined)));
  return cheapest(problem, candidates);
}

/** The problem on half as many lanes, if those still fill a register and some short axis would leave fewer idle. */
export function narrowed(problem: Problem): Problem | undefined {
  const { work, axes, elements } = problem;
  if (elements < SEARCHED_ELEMENTS || work.spans.length > 0) return undefined;
  const lanes = work.lanes / 2;
  const gains = ({ size }: Axis): boolean => size < 8 * lanes && alignUp(size, lanes) % work.lanes > 0;
  const widths = axes.filter(gains);
  if (4 * lanes < work.vectorBytes || widths.length === 0) return undefined;
  return { ...problem, widths, work: { ...work, lanes, elementTime: NARROW_SLOWDOWN * work.elementTime } };
}

function cheapest<Layout extends TileLayout>(problem: Problem, layouts: readonly Layout[]): Layout {
  const costs = layouts.map((layout) => estimate(problem, layout));
  return layouts[costs.indexOf(Math.min(...costs))];
}

/** The axes, from the one whose neighbours lie closest in memory. */
function byNearness({ axes, work }: Problem): Axis[] {
  const distance = ({ strides }: Axis): number =>
    Math.min(...work.transfers.map(({ access }) => Math.abs(strides[access]) || Infinity), Number.MAX_VALUE);
  return axes.toReversed().sort((a, b) => distance(a) - distance(b));
}

/** A window's ring is only ever walked down, so lanes cannot run along its axis. */
function widthsAmong({ spans, reduces }: Workload, axes: readonly Axis[]): readonly Axis[] {
  const widths = spans.length > 0 ? axes.filter(({ role }) => role !== "scanned") : axes;
  return widths.length > 0 ? widths : [unitAxis(reduces ? "reduced" : "kept", axes[0])];
}

const foldedRole = ({ scans, reduces }: Workload, width: Axis): Role =>
  scans ? "scanned" : reduces ? "reduced" : width.role;

/** Lanes that do not run along the folded axis need the steps to. */
function heightsFor(work: Workload, width: Axis, preferred: readonly Axis[]): Axis[] {
  const folded = foldedRole(work, width);
  const heights = preferred.filter(
    (axis) => axis !== width && (width.role === folded || axis.role === folded),
  );
  return heights.length > 0 ? heights : [unitAxis(width.role === folded ? "kept" : folded, width)];
}

const depthFor = ({ segments }: Problem, width: Axis, height: Axis, preferred: readonly Axis[]): Axis =>
  preferred.find((axis) => axis !== width && axis !== height && axis !== segments) ?? unitAxis("kept", width);

function walksFor(work: Workload, width: Axis): Variant["walk"][] {
  if (width.role === foldedRole(work, width)) return ["along"];
  return work.spans.length > 0 ? ["down"] : ["down", "across"];
}

function assignments(problem: Problem, width: Axis, preferred: readonly Axis[]): Assignment[] {
  // Layers along a broadcast read it from memory once between them.
  const isShared = ({ strides }: Axis): boolean =>
    problem.work.transfers.some(({ access }) => strides[access] === 0);
  const sharing = [...preferred.filter(isShared), ...preferred];
  return heightsFor(problem.work, width, preferred)
    .slice(0, HEIGHTS_TRIED)
    .flatMap((height) =>
      [...new Set([preferred, sharing].map((order) => depthFor(problem, width, height, order)))].map(
        (depth) => [width, height, depth],
      ),
    )
    .flatMap((axes) => walksFor(problem.work, width).map((walk) => ({ axes, walk })));
}

/** The first of the assignments. */
function plainLayout(problem: Problem): TileLayout {
  const { work } = problem;
  const preferred = problem.axes.toReversed();
  const first = widthsAmong(work, preferred)[0];
  const second = heightsFor(work, first, preferred)[0];
  const third = depthFor(problem, first, second, preferred);
  const width = Math.min(first.size, PLAIN_TILE);
  const rows = PLAIN_TILE / alignUp(width, work.lanes);
  const height = Math.min(second.size, Math.floor(rows));
  return {
    axes: [first, second, third],
    walk: walksFor(work, first)[0],
    extents: [width, height, Math.min(third.size, Math.floor(rows / height))],
    pipelined: false,
    transposes: false,
  };
}

/** About `wanted`, and a multiple of `grain` unless it is the whole axis, such that the last tile is not much smaller. */
function balanced({ size }: Axis, wanted: number, grain: number): number {
  return Math.min(size, alignUp(size / Math.ceil(size / wanted), Math.min(grain, wanted)));
}

/** Doubles whichever extent pays best until the tile is full, and gives each tile on the way. */
function grow(problem: Problem, { axes, walk }: Assignment, pipelined: boolean): TileLayout[] {
  const { work } = problem;
  if (pipelined && !canPipeline(work)) return [];
  const grains = [work.lanes, 16, 4];
  const transposes = [...work.transfers, ...work.results].some(
    ({ access }) =>
      Math.abs(axes[0].strides[access]) > 1 && axes.some(({ strides }) => Math.abs(strides[access]) === 1),
  );
  const layoutOf = (wanted: readonly number[]): TileLayout & { wanted: readonly number[] } => {
    const extents = wanted.map((extent, index) => balanced(axes[index], extent, grains[index]));
    return { axes, walk, extents, pipelined, transposes, wanted };
  };
  const fits = ({ extents: [width, ...rest] }: TileLayout): boolean =>
    alignUp(width, work.lanes) * sizeOf(rest) <= MAX_TILE;
  const doublings = ({ wanted }: { wanted: readonly number[] }): ReturnType<typeof layoutOf>[] =>
    wanted
      .flatMap((extent, index) => (extent < axes[index].size ? layoutOf(wanted.with(index, 2 * extent)) : []))
      .filter(fits);

  const pathFrom = (start: ReturnType<typeof layoutOf>): TileLayout[] => {
    const path = [start];
    for (let next = doublings(start); next.length > 0; next = doublings(path[path.length - 1]))
      path.push(cheapest(problem, next));
    return path;
  };

  // Two things pay only once they are complete, so no tile would grow towards them: a short innermost axis that is
  // transposed, and a whole row.
  const [innermost] = byNearness(problem);
  const least = [work.lanes, transposes ? 4 : 1, 1].map((extent, at) =>
    transposes && at > 0 && axes[at] === innermost && innermost.size <= SHORT_AXIS ? SHORT_AXIS : extent,
  );
  const row = walk === "down" ? 1 : 0;
  const whole = layoutOf(least.with(row, alignUp(axes[row].size, grains[row])));
  const path = pathFrom(layoutOf(least));
  if (fits(whole) && hasWholeRows(problem, whole)) path.push(...pathFrom(whole));
  return path.filter((layout) => !pipelined || bandElements(problem, layout, ["scanned"]) >= LEAST_PIPELINED);
}
