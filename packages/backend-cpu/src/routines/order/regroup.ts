// Brings the elements of each group together, by a counting sort of the ids.
import type { Lines } from "@opfuse/core/internal";
import { LINE_BYTES } from "../../schedule/block.js";
import type { Register, Word } from "../../schedule/code.js";
import { range } from "../../schedule/vectors.js";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { walk } from "../phases/cursors.js";
import { eachIn, Grid, type Interval } from "../phases/grid.js";
import { Phase, type Task } from "../phases/phase.js";
import type { Processor } from "../phases/plan.js";
import type { RoutineRun } from "../phases/run.js";
import { increment } from "./bins.js";
import { gatherLines } from "./gather.js";
import { INDEX_BYTES } from "./lanes.js";
import { chunkLengthOf, counterPitchOf } from "./level.js";
import { denseView, type Sheets, type View } from "./tiles.js";

/** A chunk has at least this many ids for each of its counters. */
const IDS_PER_COUNTER = 8;
/** Ids are loaded this many at a time, ahead of the stores that they lead to. */
const TOGETHER = 4;
/** A group of fewer cache lines is not worth padding. */
const STAGGERED_LINES = 16;

const CHUNKS = new Grid(["chunk"]);
const GROUPS = new Grid(["group"]);
const ID_PARAMETERS = [...CHUNKS.parameters, "ids", "idStride"] as const;
const CHUNK_PARAMETERS = [...ID_PARAMETERS, "count", "counters", "rowBytes"] as const;
type ChunkParameter = (typeof CHUNK_PARAMETERS)[number];

/** Some neighbouring ids, with a counter for each group. */
class Chunk<Name extends string> {
  readonly #positions: Interval;
  readonly counters: Register;

  constructor(private readonly task: Task<Name | ChunkParameter>) {
    const { code } = task;
    this.#positions = CHUNKS.blocksOf(task).chunk;
    this.counters = code.at(task.parameter("counters"), task.index, task.parameter("rowBytes"));
  }

  /** Visits a few ids at a time, with the position of the first. */
  eachId(visit: (ids: readonly Register[], first: Register) => void): void {
    const { code } = this.task;
    const { start, length } = this.#positions;
    const [stride, lastId] = [this.task.parameter("idStride"), code.sub(this.task.parameter("count"), 1)];
    const address = code.variable(code.at(this.task.parameter("ids"), start, stride));
    function next(): Register {
      const id = code.loadUnsigned(address);
      code.advance(address, stride);
      // The ids may be borrowed, and have changed since they were checked.
      return code.min(id, lastId);
    }
    const rest = code.add(start, code.and(length, -TOGETHER));
    code.count(rest, TOGETHER, (first) => visit(range(TOGETHER).map(next), first), start);
    code.count(code.add(start, length), 1, (first) => visit([next()], first), rest);
  }
}

/** Sets the flag `descends` if an id is less than the one before it. */
export const DESCENTS = new Phase("regroup descents", [...ID_PARAMETERS, "descends"], (task) => {
  const { code } = task;
  const { start, length } = CHUNKS.blocksOf(task).chunk;
  const [stride, end] = [task.parameter("idStride"), code.add(start, length)];
  const address = code.variable(code.at(task.parameter("ids"), code.excess(start, 1), stride));
  const [at, before] = [code.variable(code.excess(start, 1)), code.variable(0)];
  code.while(
    () => code.lt(at, end),
    () => {
      const id = code.loadUnsigned(address);
      code.seldom(code.lt(id, before), () => {
        code.effect({ op: "atomicStore" }, task.parameter("descends"), 1);
        code.assign(at, end);
      });
      code.assign(before, id);
      code.advance(address, stride);
      code.advance(at, 1);
    },
  );
});

const COUNT = new Phase("regroup count", CHUNK_PARAMETERS, (task) => {
  const { code } = task;
  const chunk = new Chunk(task);
  code.count(task.parameter("count"), 1, (id) => code.storeUnsigned(code.at(chunk.counters, id, 4), 0));
  chunk.eachId((ids) => void increment(code, chunk.counters, ids));
});

/** Turns each chunk's counts into the places where its elements go. `places` starts as where each group does. */
const PLACE = new Phase(
  "regroup place",
  [...GROUPS.parameters, "counters", "rowBytes", "chunks", "places"],
  (task) => {
    const { code } = task;
    const [{ group }, places] = [GROUPS.blocksOf(task), task.parameter("places")];
    const rows = { address: task.parameter("counters"), stride: task.parameter("rowBytes") };
    walk(code, task.parameter("chunks"), [rows], ([row]) =>
      eachIn(code, group, (id) => {
        const [counter, next] = [row, places].map((table) => code.at(table, id, 4));
        const place = code.loadUnsigned(next);
        code.storeUnsigned(next, code.add(place, code.loadUnsigned(counter)));
        code.storeUnsigned(counter, place);
      }),
    );
  },
);

/** Writes each element where its group's counter points, or for lack of a `unit`, its position. */
const distributePhase = (unit?: number) =>
  new Phase(
    `regroup distribute ${unit}`,
    [...CHUNK_PARAMETERS, "from", "along", "to", "lastPlace"],
    (task) => {
      const { code } = task;
      const chunk = new Chunk(task);
      const [from, along, to] = [task.parameter("from"), task.parameter("along"), task.parameter("to")];
      const lastPlace = task.parameter("lastPlace");
      function write(target: Word, position: Word): void {
        if (unit) code.copy(target, code.at(from, position, along), unit);
        else code.storeUnsigned(target, position);
        // There are more streams of writes than a processor follows by itself.
        code.effect({ op: "prefetch", offset: LINE_BYTES, soon: true }, target);
      }
      chunk.eachId((ids, first) => {
        for (const [lane, place] of increment(code, chunk.counters, ids).entries())
          write(code.at(to, code.min(place, lastPlace), unit ?? INDEX_BYTES), code.add(first, lane));
      });
    },
  );

/** Padding, and ids that change between the phases, leave some origins unwritten. Those must still be positions. */
const CLEAR = new Phase("regroup clear", [...CHUNKS.parameters, "to"], (task) => {
  const { code } = task;
  const to = task.parameter("to");
  eachIn(code, CHUNKS.blocksOf(task).chunk, (at) => code.storeUnsigned(code.at(to, at, INDEX_BYTES), 0));
});

/** Where each group starts along the lines, and then where the last one ends. */
type Bounds = Uint32Array<ArrayBuffer>;

function boundsOf(sizes: Int32Array, roomFor: (size: number) => number): Bounds {
  const bounds = new Uint32Array(sizes.length + 1);
  for (let group = 0; group < sizes.length; group++)
    bounds[group + 1] = bounds[group] + roomFor(sizes[group]);
  return bounds;
}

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
  { threads }: Processor,
): Promise<{ view: View; starts: Bounds }> {
  const [length, count] = [ids.sizes[1], sizes.length];
  const step = Math.max(Math.ceil(chunkLengthOf(length, threads)), IDS_PER_COUNTER * count);
  const cuts = { chunk: [length, step] } as const;
  const work = { tasks: CHUNKS.tasks(cuts), elements: 4 * length };
  const ofIds = { ...CHUNKS.arguments(cuts), ids: run.input(ids), idStride: INDEX_BYTES * ids.strides[1] };
  const descends = new Int32Array(1);
  await run.phase(DESCENTS, work, { ...ofIds, descends });
  if (!descends[0]) return { view: x, starts: boundsOf(sizes, (size) => size) };

  const isOneLine = sheets.count * sheets.lines === 1;
  const starts = boundsOf(sizes, (size) => staggered(size, isOneLine ? unit : INDEX_BYTES));
  const rowBytes = 4 * counterPitchOf(count);
  const args = { ...ofIds, count, rowBytes, counters: run.workspace(work.tasks * rowBytes) };
  await run.phase(COUNT, work, args);
  const groups = { group: [count, Math.ceil(TASK_ELEMENTS / work.tasks)] } as const;
  await run.phase(
    PLACE,
    { tasks: GROUPS.tasks(groups), elements: work.tasks * count },
    { ...args, ...GROUPS.arguments(groups), chunks: work.tasks, places: starts.slice() },
  );

  const room = starts[count];
  const view = denseView(run, sheets, room, unit);
  const source = { ...args, from: x.memory, along: x.along, lastPlace: room - 1 };
  if (isOneLine) await run.phase(distributePhase(unit), work, { ...source, to: view.memory });
  else {
    const origins = run.workspace(INDEX_BYTES * room);
    const whole = { chunk: [room, step] } as const;
    await run.phase(
      CLEAR,
      { tasks: CHUNKS.tasks(whole), elements: room },
      { ...CHUNKS.arguments(whole), to: origins },
    );
    await run.phase(distributePhase(), work, { ...source, to: origins });
    const indices = { memory: origins, sheet: 0, line: 0, along: INDEX_BYTES };
    await gatherLines(run, unit, sheets, room, { to: view, from: x, indices });
  }
  return { view, starts };
}
