// The few facts about a pass's shape that its shader is specialised on. All others arrive at run time.
import type { StagedSweep } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import type { Pass, PassLimits } from "./passes.js";
import { inMemory, reduces } from "./space.js";
import { gridAxes, VEC4 } from "./tiling.js";

/** Shaders come in only these ranks, so that few shapes need a new one. */
const RANKS = [2, 4, 8];
/** Below this, every shape shares the shader that moves single elements. */
const MIN_VEC4_ELEMENTS = 2 ** 15;

export interface Variant {
  /** How many grid axes a task's number is taken apart into. */
  readonly rank: number;
  /** Whether tasks have several lanes, which must join their states. */
  readonly joinsLanes: boolean;
  /** Set if they do so with shuffles. */
  readonly subgroupSize: number | undefined;
  /** Whether tasks may step along an outer axis. */
  readonly hasOuterLoop: boolean;
  /** The keys of the accesses that move in vec4s. */
  readonly vec4: readonly string[];
}

const isWhole = (count: number): boolean => count % VEC4 === 0;

/** The accesses that are whole, aligned vec4s along every task. */
function vec4Keys(
  { accesses }: StagedSweep,
  { space: { axes, layouts }, tiling: { axis, taskLength } }: Pass,
): string[] {
  const isLarge = sizeOf(axes.map(({ size }) => size)) >= MIN_VEC4_ELEMENTS;
  // A gather may pick single elements from a buffer that is also read in order.
  const gathers = accesses.some(({ kind }) => kind === "gathered");
  if (!isLarge || gathers || !isWhole(axes[axis].size) || !isWhole(taskLength)) return [];
  const fits = (layout?: Layout): boolean =>
    layout?.strides[axis] === 1 && [layout.offset, ...layout.strides.toSpliced(axis, 1)].every(isWhole);
  return accesses
    .filter(inMemory)
    .map(({ key }) => key)
    .filter((key) => fits(layouts.get(key)));
}

export function variantOf(sweep: StagedSweep, pass: Pass, { subgroupSize }: PassLimits): Variant {
  const { stages, tiling } = pass;
  const folds = stages.some(({ scans, reductions }) => scans.length + reductions.length > 0);
  const joinsLanes = folds && tiling.lanes > 1;
  return {
    rank: RANKS.find((enough) => enough >= gridAxes(tiling).length) as number,
    joinsLanes,
    subgroupSize: joinsLanes ? subgroupSize : undefined,
    hasOuterLoop: tiling.outerAxis >= 0 || stages.some(reduces),
    vec4: vec4Keys(sweep, pass),
  };
}
