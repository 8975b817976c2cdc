// Whether a sweep is better off in bricks than in tiles, and in which.
import type { Axis, StagedSweep } from "@opfuse/codegen/internal";
import { perRegister } from "../schedule/mover.js";
import { range } from "../schedule/vectors.js";
import { estimate } from "../tiling/cost.js";
import { drainingTime } from "../tiling/drains.js";
import { contiguousElements, type Problem } from "../tiling/problem.js";
import type { Tiling } from "../tiling/tiling.js";
import type { Transfer } from "../tiling/workload.js";
import { type Brick, positionsIn, rowLengthOf } from "./brick.js";
import { estimateBrick } from "./cost.js";
import { alignedFor } from "./streaming.js";

const MAX_POSITIONS = 1 << 11;
/** Of arithmetic for one brick. More would take too long to compile. */
const MAX_CYCLES = 1500;

/** An index must be the same in every row. */
function suitsBricks({ accesses }: StagedSweep, { work, axes }: Problem): boolean {
  if (axes.length < 2 || work.hasTotals || work.spans.length > 0) return false;
  const kept = axes.filter(({ role }) => role === "kept");
  return accesses.every(
    ({ kind, shifts }, access) =>
      !shifts &&
      kind !== "gathered" &&
      (kind !== "index" || kept.every(({ strides }) => strides[access] === 0)),
  );
}

/** Lanes follow the memory of an output, which then needs no shuffles. */
function fastestFirst(axes: readonly Axis[], { access }: Transfer): Axis[] {
  const rank = ({ role, strides }: Axis): number =>
    ({ scanned: -2, reduced: -1, kept: Math.abs(strides[access]) })[role];
  return axes.toReversed().sort((a, b) => rank(a) - rank(b));
}

/** Widens `extents`, from the access's shortest stride on, until they hold `wanted` of its elements. */
function widen(extents: number[], axes: readonly Axis[], access: number, wanted: number): void {
  const stride = (at: number): number => Math.abs(axes[at].strides[access]);
  let held = 1;
  for (const at of range(axes.length)
    .filter(stride)
    .sort((a, b) => stride(a) - stride(b))) {
    const needed = 2 ** Math.ceil(Math.log2(wanted / held));
    extents[at] = Math.min(Math.max(extents[at], needed), axes[at].size);
    held *= extents[at];
  }
}

/** Bricks with longer and longer stretches of the inputs, each with a few lengths of the outputs'. */
function candidatesFor(problem: Problem): Brick[] {
  const { work, axes: unordered } = problem;
  const lanes = work.vectorBytes / 4;
  const transfers = [...work.transfers, ...work.results];
  const outputs = transfers.filter(({ isOutput }) => isOutput);
  const axes = fastestFirst(unordered, outputs[0]);
  const bricks = new Map<string, Brick>();
  for (let read = 2; read <= MAX_POSITIONS; read *= 2) {
    for (const written of [read, lanes, 4 * read]) {
      const extents = axes.map(({ role, size }) => (role === "kept" ? 1 : size));
      for (const { access, isOutput } of transfers) widen(extents, axes, access, isOutput ? written : read);
      bricks.set(String(extents), { axes, extents });
    }
  }
  return [...bricks.values()]
    .filter(
      (brick) =>
        positionsIn(brick) <= Math.min(MAX_POSITIONS, MAX_CYCLES / work.elementTime) &&
        positionsIn(brick) >= lanes * rowLengthOf(brick) &&
        outputs.every(({ access, unit }) => contiguousElements(brick, access) >= perRegister(work, unit)),
    )
    .map((brick) => alignedFor(problem, brick, outputs[0]));
}

export function chooseBrick(sweep: StagedSweep, problem: Problem, tiling: Tiling): Brick | undefined {
  if (!suitsBricks(sweep, problem)) return undefined;
  let best: Brick | undefined;
  let least =
    estimate(tiling.problem, tiling.forAnyThreads) + drainingTime(tiling.problem, tiling.forAnyThreads);
  for (const brick of candidatesFor(problem)) {
    const cost = estimateBrick(problem, brick, tiling.forAnyThreads);
    if (cost < least) [best, least] = [brick, cost];
  }
  return best;
}
