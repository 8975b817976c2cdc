// Brings the elements of each group together.
import type { Lines } from "@opfuse/core/internal";
import { LINE_BYTES } from "../../schedule/block.js";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { eachIn, Grid } from "../phases/grid.js";
import { Phase } from "../phases/phase.js";
import type { Processor } from "../phases/plan.js";
import type { RoutineRun } from "../phases/run.js";
import { type Bounds, boundsOf, CountingSort, movingPhase } from "./counting.js";
import { gatherLines } from "./gather.js";
import { INDEX_BYTES, prefetchNextLine } from "./lanes.js";
import { denseView, type Sheets, type View } from "./tiles.js";

/** A group of fewer cache lines is not worth padding. */
const STAGGERED_LINES = 16;

const CHUNKS = new Grid(["chunk"]);

/** Writes each element in its place, or for lack of a `unit`, its position. */
const distributePhase = (unit?: number) =>
  movingPhase(`regroup distribute ${unit}`, ["from", "along", "to"], (task) => {
    const { code } = task;
    const [from, along, to] = [task.parameter("from"), task.parameter("along"), task.parameter("to")];
    return (position, place) => {
      const target = code.at(to, place, unit ?? INDEX_BYTES);
      if (unit) code.copy(target, code.at(from, position, along), unit);
      else code.storeUnsigned(target, position);
      prefetchNextLine(code, target);
    };
  });

/** Padding, and ids that change between the phases, leave some origins unwritten. Those must still be positions. */
const CLEAR = new Phase("regroup clear", [...CHUNKS.parameters, "to"], (task) => {
  const { code } = task;
  const to = task.parameter("to");
  eachIn(code, CHUNKS.blocksOf(task).chunk, (at) => code.storeUnsigned(code.at(to, at, INDEX_BYTES), 0));
});

/** Groups of one size are written in step. An odd number of cache lines keeps long ones off each other's sets. */
function staggered(size: number, unit: number): number {
  const lines = Math.ceil((size * unit) / LINE_BYTES);
  return lines < STAGGERED_LINES ? size : ((lines | 1) * LINE_BYTES) / unit;
}

interface Regrouping {
  readonly x: View;
  readonly sheets: Sheets;
  readonly ids: Lines;
  readonly sizes: Int32Array;
  /** Of an element. */
  readonly unit: number;
}

/** Gives `x` itself if the ids are in order already, and otherwise dense lines. */
export async function regroup(
  run: RoutineRun,
  { x, sheets, ids, sizes, unit }: Regrouping,
  processor: Processor,
): Promise<{ view: View; starts: Bounds }> {
  const sort = new CountingSort(run, ids, sizes.length, processor);
  if (await sort.isInOrder()) return { view: x, starts: boundsOf(sizes) };

  const isOneLine = sheets.count * sheets.lines === 1;
  const starts = boundsOf(sizes, (size) => staggered(size, isOneLine ? unit : INDEX_BYTES));
  const room = starts[sizes.length];
  const view = denseView(run, sheets, room, unit);
  const source = { from: x.memory, along: x.along };
  await sort.count();
  if (isOneLine) await sort.move(starts, distributePhase(unit), { ...source, to: view.memory });
  else {
    const origins = run.workspace(INDEX_BYTES * room);
    const cuts = { chunk: [room, TASK_ELEMENTS] } as const;
    await run.phase(
      CLEAR,
      { tasks: CHUNKS.tasks(cuts), elements: room },
      { ...CHUNKS.arguments(cuts), to: origins },
    );
    await sort.move(starts, distributePhase(), { ...source, to: origins });
    const indices = { memory: origins, sheet: 0, line: 0, along: INDEX_BYTES };
    await gatherLines(run, unit, sheets, room, { to: view, from: x, indices });
  }
  return { view, starts };
}
