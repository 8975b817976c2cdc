// `scatter`: fill a table from `x`, put the sources into it, and round it if it is wider than the result.
//
// Only one task at a time touches a place, and it meets that place's sources in order, so no atomics are needed. Tasks
// take different lines. Where lines are few, sums into a short one go to several tables, whose number depends on the
// sizes alone; and a long one is cut into a range for each thread, which reads every index and keeps its own.
import { machineTypeOf } from "@opfuse/codegen/internal";
import {
  badIndexError,
  bytesPerElement,
  isFloat,
  type Lines,
  type RoutineCall,
  sizeOf,
} from "@opfuse/core/internal";
import { alignUp } from "../../schedule/block.js";
import { elementBytes } from "../../schedule/code.js";
import { vectorType } from "../../schedule/vectors.js";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { blocksIn } from "../phases/grid.js";
import { LayerSum } from "../phases/layers.js";
import type { Processor, RoutinePlan } from "../phases/plan.js";
import type { Memory, RoutineRun } from "../phases/run.js";
import { AXES, SCATTER_GRID, SCATTER_SCRATCH_BYTES, scatterPhase } from "./phase.js";

const MAX_TABLES = 16;
/** Another table must get this many sources for each of its places, to be worth clearing and adding. */
const SOURCES_PER_PLACE = 8;
/** Up to this size a table stays in one core's cache, and ranges would only repeat the reading. */
const CACHED_BYTES = 1 << 20;
/** A task's sources in one round, which takes a few milliseconds if every one misses the cache. */
const ROUND_ELEMENTS = 1 << 18;
const MAX_ROW = 256;
/** Shorter rows, and lines with fewer sources, are not worth a loop of their own. */
const MIN_ROW = 8;
const MIN_LINE = 10;

const inBytes = ({ strides, dtype }: Lines): number[] =>
  strides.map((stride) => stride * bytesPerElement(dtype));

export function planScatter(call: RoutineCall<"scatter">, { threads }: Processor): RoutinePlan {
  const [x, index, source] = call.inputs;
  const result = call.outputs[0] as Lines;
  const { add } = call.options;
  const [[outer, size, inner], sources] = [x.sizes, index.sizes[1]];
  const type = vectorType(machineTypeOf(x.dtype));
  const wide = add && type === "f32" ? "f64" : type;
  const [fill, finish] = [new LayerSum(type, wide), new LayerSum(wide, type)];
  const phase = scatterPhase({ source: type, table: wide, indexBytes: bytesPerElement(index.dtype), add });

  const row = Math.min(inner, MAX_ROW);
  const bands = outer * blocksIn([inner, row]);
  const worthwhile = Math.min(
    MAX_TABLES / bands,
    sources / (SOURCES_PER_PLACE * size),
    (sources * row) / TASK_ELEMENTS,
  );
  const tables = add ? Math.max(Math.floor(worthwhile), 1) : 1;
  const chunk = Math.ceil(Math.min(sources / tables, ROUND_ELEMENTS / row));
  const isLong = size * row * elementBytes(wide) > CACHED_BYTES;
  const ranges = isLong ? Math.ceil(threads / (bands * tables)) : 1;
  // Many lines go a slab at a time, so that their table is small, and still in the cache when it is rounded.
  const lineBytes = size * inner * elementBytes(wide);
  const slab = Math.min(threads * Math.ceil(CACHED_BYTES / 2 / lineBytes), outer);
  const tableBytes = alignUp(slab * lineBytes);
  const inPlace = tables === 1 && wide === type;

  const [outerIndex, chunkIndex, innerIndex] = inBytes(index);
  const [outerSource, chunkSource, innerSource] = inBytes(source);
  const byRows = inner >= MIN_ROW && (Math.abs(innerSource) <= Math.abs(chunkSource) || innerIndex === 0);
  const byLines = sources < Math.min(outer, MIN_LINE);
  const innermost = AXES.indexOf(byRows ? "inner" : byLines ? "outer" : "chunk");
  const strides = { outerIndex, chunkIndex, innerIndex, outerSource, chunkSource, innerSource };

  /** Takes `count` of the outer lines, from `first`. */
  async function scatterSlab(run: RoutineRun, table: Memory, first: number, count: number): Promise<void> {
    const sizes = [count, size, inner];
    await fill.run(run, { first: run.input(x).at(first * inBytes(x)[0]), sizes, strides: x.strides }, table);
    if (tables > 1) {
      // Adding -0 changes nothing, not even the sign of a zero.
      const zero = new (type === "f32" ? Float32Array : Float64Array)([isFloat(x.dtype) ? -0 : 0]);
      const rest = [((tables - 1) * tableBytes) / elementBytes(wide)];
      await fill.run(run, { first: zero, sizes: rest, strides: [0] }, table.at(tableBytes));
    }
    for (let done = 0; done < sources; done += tables * chunk) {
      const round = Math.min(tables * chunk, sources - done);
      const cuts = {
        range: [size, Math.ceil(size / ranges)],
        chunk: [round, chunk],
        inner: [inner, row],
        outer: [count, Math.ceil(TASK_ELEMENTS / (chunk * row))],
      } as const;
      const work = {
        tasks: SCATTER_GRID.tasks(cuts),
        elements: count * round * inner * ranges,
        scratchBytes: SCATTER_SCRATCH_BYTES,
        fault: () => badIndexError(size, undefined, call.who),
      };
      await run.phase(phase, work, {
        ...SCATTER_GRID.arguments(cuts),
        ...strides,
        table,
        tableBytes,
        innermost,
        index: run.input(index).at(first * outerIndex + done * chunkIndex),
        source: run.input(source).at(first * outerSource + done * chunkSource),
      });
    }
    if (inPlace) return;
    const layers = {
      first: table,
      sizes: [sizeOf(sizes)],
      strides: [1],
      count: tables,
      layerBytes: tableBytes,
    };
    await finish.run(run, layers, resultFrom(run, first));
  }

  const resultFrom = (run: RoutineRun, first: number): Memory =>
    run.output(result).at(first * inBytes(result)[0]);

  async function run(run: RoutineRun): Promise<void> {
    const workspace = inPlace ? undefined : run.workspace(tables * tableBytes);
    for (let first = 0; first < outer; first += slab)
      await scatterSlab(run, workspace ?? resultFrom(run, first), first, Math.min(slab, outer - first));
  }

  return { phases: [fill.phase, phase, ...(wide === type ? [] : [finish.phase])], run };
}
