// A counting sort of group ids, up to the phase that moves elements, which its caller brings.
import type { Lines } from "@opfuse/core/internal";
import type { Register, Word } from "../../schedule/code.js";
import { range } from "../../schedule/vectors.js";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { walk } from "../phases/cursors.js";
import { eachIn, Grid, type Interval } from "../phases/grid.js";
import { Phase, type Task } from "../phases/phase.js";
import type { Processor } from "../phases/plan.js";
import type { Argument, RoutineRun } from "../phases/run.js";
import { increment } from "./bins.js";
import { INDEX_BYTES } from "./lanes.js";
import { chunkLengthOf, counterPitchOf } from "./level.js";

/** A chunk has at least this many ids for each of its counters. */
const IDS_PER_COUNTER = 8;
/** Ids are loaded this many at a time, ahead of the stores that they lead to. */
const TOGETHER = 4;

const CHUNKS = new Grid(["chunk"]);
const GROUPS = new Grid(["group"]);
const CHUNK_PARAMETERS = [
  ...CHUNKS.parameters,
  "ids",
  "idStride",
  "count",
  "counters",
  "rowBytes",
  "lastPlace",
] as const;
const GROUP_PARAMETERS = [...GROUPS.parameters, "counters", "rowBytes", "chunks", "totals"] as const;
type ChunkParameter = (typeof CHUNK_PARAMETERS)[number];
type GroupParameter = (typeof GROUP_PARAMETERS)[number];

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
      // Even ids that were checked may be borrowed, and have changed since.
      return code.min(id, lastId);
    }
    const rest = code.add(start, code.and(length, -TOGETHER));
    code.count(rest, TOGETHER, (first) => visit(range(TOGETHER).map(next), first), start);
    code.count(code.add(start, length), 1, (first) => visit([next()], first), rest);
  }
}

/** Sets the flag `descends` if an id is less than the one before it. */
export const DESCENTS = new Phase("counting descents", [...CHUNK_PARAMETERS, "descends"], (task) => {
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

export const COUNT = new Phase("counting count", CHUNK_PARAMETERS, (task) => {
  const { code } = task;
  const chunk = new Chunk(task);
  code.count(task.parameter("count"), 1, (id) => code.storeUnsigned(code.at(chunk.counters, id, 4), 0));
  chunk.eachId((ids) => void increment(code, chunk.counters, ids));
});

/** Adds each chunk's counts to the groups' `totals`. If it `places`, each count becomes the total before it. */
const totalPhase = (places: boolean) =>
  new Phase(`counting total ${places}`, GROUP_PARAMETERS, (task) => {
    const { code } = task;
    const [{ group }, totals] = [GROUPS.blocksOf(task), task.parameter("totals")];
    const rows = { address: task.parameter("counters"), stride: task.parameter("rowBytes") };
    walk(code, task.parameter("chunks"), [rows], ([row]) =>
      eachIn(code, group, (id) => {
        const [counter, total] = [row, totals].map((table) => code.at(table, id, 4));
        const before = code.loadUnsigned(total);
        code.storeUnsigned(total, code.add(before, code.loadUnsigned(counter)));
        if (places) code.storeUnsigned(counter, before);
      }),
    );
  });

/** A phase that gives each position its place, for `move`. */
export const movingPhase = <const Name extends string>(
  key: string,
  parameters: readonly Name[],
  mover: (task: Task<Name | ChunkParameter>) => (position: Word, place: Word) => void,
) =>
  new Phase<Name | ChunkParameter>(key, [...CHUNK_PARAMETERS, ...parameters], (task) => {
    const { code } = task;
    const [chunk, move, lastPlace] = [new Chunk(task), mover(task), task.parameter("lastPlace")];
    chunk.eachId((ids, first) => {
      for (const [lane, place] of increment(code, chunk.counters, ids).entries())
        move(code.add(first, lane), code.min(place, lastPlace));
    });
  });

/** Where each group starts, and then where the last one ends. */
export type Bounds = Uint32Array<ArrayBuffer>;

export function boundsOf(sizes: Int32Array, roomFor = (size: number): number => size): Bounds {
  const bounds = new Uint32Array(sizes.length + 1);
  for (let group = 0; group < sizes.length; group++)
    bounds[group + 1] = bounds[group] + roomFor(sizes[group]);
  return bounds;
}

/** Call `count` before `sizes` or `move`. An id that is out of range counts as the last group's. */
export class CountingSort {
  readonly #work;
  readonly #args;

  constructor(
    private readonly run: RoutineRun,
    ids: Lines,
    private readonly groups: number,
    { threads }: Processor,
  ) {
    const length = ids.sizes[1];
    const step = Math.max(Math.ceil(chunkLengthOf(length, threads)), IDS_PER_COUNTER * groups);
    const [cuts, rowBytes] = [{ chunk: [length, step] } as const, 4 * counterPitchOf(groups)];
    this.#work = { tasks: CHUNKS.tasks(cuts), elements: 4 * length };
    this.#args = {
      ...CHUNKS.arguments(cuts),
      ids: run.input(ids),
      idStride: INDEX_BYTES * ids.strides[1],
      count: groups,
      counters: run.workspace(this.#work.tasks * rowBytes),
      rowBytes,
      lastPlace: 0,
    };
  }

  async isInOrder(): Promise<boolean> {
    const descends = new Int32Array(1);
    await this.run.phase(DESCENTS, this.#work, { ...this.#args, descends });
    return !descends[0];
  }

  count(): Promise<void> {
    return this.run.phase(COUNT, this.#work, this.#args);
  }

  async sizes(): Promise<Int32Array> {
    const sizes = new Int32Array(this.groups);
    await this.#total(totalPhase(false), sizes);
    return sizes;
  }

  async move<Name extends string>(
    bounds: Bounds,
    phase: Phase<NoInfer<Name> | ChunkParameter>,
    args: Readonly<Record<Name, Argument>>,
  ): Promise<void> {
    await this.#total(totalPhase(true), bounds.slice());
    await this.run.phase(phase, this.#work, { ...this.#args, lastPlace: bounds[this.groups] - 1, ...args });
  }

  #total(phase: Phase<GroupParameter>, totals: Argument): Promise<void> {
    const { tasks: chunks } = this.#work;
    const cuts = { group: [this.groups, Math.ceil(TASK_ELEMENTS / chunks)] } as const;
    const work = { tasks: GROUPS.tasks(cuts), elements: chunks * this.groups };
    return this.run.phase(phase, work, { ...this.#args, ...GROUPS.arguments(cuts), chunks, totals });
  }
}
