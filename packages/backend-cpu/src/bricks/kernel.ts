// Runs a sweep in bricks, where that is quicker than in tiles.
import type { Geometry, StagedSweep } from "@opfuse/codegen/internal";
import type { Kernel } from "@opfuse/core";
import { type Bindings, writeScalar } from "../launch.js";
import { routineKernel } from "../routines/phases/kernel.js";
import type { Argument, RoutineRun, Runner } from "../routines/phases/run.js";
import { LINE_BYTES, unitOf } from "../schedule/block.js";
import { Slices } from "../slices.js";
import { bytesWithin, PREFETCH_BYTES, TASK_ELEMENTS, UNROLLED_ELEMENTS } from "../tiling/problem.js";
import type { Tiling } from "../tiling/tiling.js";
import type { Workload } from "../tiling/workload.js";
import { type Brick, countOf, Footprint, loopsOf, positionsIn } from "./brick.js";
import { chooseBrick } from "./choose.js";
import { brickPhase, type Parameter } from "./phase.js";

/** A loop is short if more than one in this many of its turns would look past its end. */
const SHORT_LOOP = 8;

/** For each access, how far it is to a brick that comes at least `count` later. A short loop looks to a later run of itself. */
function offsetsAhead(brick: Brick, count: number, [axis, ...outer] = loopsOf(brick)): number[] {
  const [{ size, strides }, extent] = [brick.axes[axis], brick.extents[axis]];
  const turns = Math.ceil(size / extent);
  if (outer.length > 0 && turns < SHORT_LOOP * count)
    return offsetsAhead(brick, Math.ceil(count / turns), outer);
  return strides.map((stride) => count * extent * stride);
}

interface LoweredSweep extends Bindings {
  readonly structure: string;
  readonly sweep: StagedSweep;
  readonly work: Workload;
}

export function brickKernel(
  runner: Runner,
  lowered: LoweredSweep,
  geometry: Geometry,
  tiling: Tiling,
): Kernel<unknown> | undefined {
  if (tiling.problem.elements < UNROLLED_ELEMENTS) return undefined;
  const [{ structure, sweep, scalars }, { offsets }] = [lowered, geometry];
  // The tiling may have cut an axis, or taken fewer lanes.
  const problem = { ...tiling.problem, work: lowered.work, axes: geometry.axes };
  const brick = chooseBrick(sweep, problem, tiling);
  if (!brick) return undefined;
  const { axes, extents } = brick;
  const [bricks, positions] = [countOf(brick), positionsIn(brick)];
  const taskBricks = Math.ceil(TASK_ELEMENTS / positions);
  const [tasks, elements] = [Math.ceil(bricks / taskBricks), bricks * positions];
  const work = {
    tasks,
    elements,
    scratchBytes: LINE_BYTES,
    slices: new Slices(runner.engine, tasks, elements),
  };
  const phase = brickPhase(structure, sweep, brick, offsets);
  const origins = offsets.map((offset, access) => offset - new Footprint(brick, access).first);
  const inputs = problem.work.transfers.filter(({ isOutput }) => !isOutput);
  const bricksAhead = Math.ceil(PREFETCH_BYTES / Math.max(bytesWithin(inputs, axes, extents), 1));
  const ahead = offsetsAhead(brick, bricksAhead);

  function argumentsOf(run: RoutineRun): Record<Parameter, Argument> {
    const numbers = new Float64Array(scalars.length);
    for (const [index, { type }] of scalars.entries())
      writeScalar(new DataView(numbers.buffer), { offset: 8 * index, type }, run.launch.scalars[index]);
    const args: Record<Parameter, Argument> = {
      bricks,
      taskBricks,
      streams: Number(problem.streams && !run.hasFreshOutput),
      scalars: numbers,
    };
    for (const [axis, { size }] of axes.entries()) args[`size ${axis}`] = size;
    for (const [number, access] of sweep.accesses.entries()) {
      for (const [axis, { strides }] of axes.entries())
        args[`stride ${axis} ${number}`] = strides[number] * unitOf(access);
      args[`ahead ${number}`] = ahead[number] * unitOf(access);
      args[`start ${number}`] =
        access.kind === "input" || access.kind === "output"
          ? run[access.kind]({ buffer: access.operand, dtype: access.dtype, offset: origins[number] })
          : 0;
    }
    return args;
  }
  return routineKernel(runner, { phases: [phase], run: (run) => run.phase(phase, work, argumentsOf(run)) });
}
