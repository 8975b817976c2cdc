// Sorts long runs of keys: each level splits them into bins, until the pieces fit in a block. Bins span only the keys
// that a run has, so every level after the first takes eight bits or more off its range, and a run of equal keys ends at once.
import { isFloat } from "@opfuse/core/internal";
import type { AnyPhase } from "../phases/phase.js";
import type { Processor } from "../phases/plan.js";
import type { Memory, RoutineRun } from "../phases/run.js";
import { BINS_BYTES } from "./bins.js";
import { longestBlock, MAX_BLOCK } from "./block.js";
import { keyTypeOf, startsWithNaN } from "./keys.js";
import { pitchOf } from "./lanes.js";
import { clamp, type KeyRange, Level, type Split } from "./level.js";
import { MIN_BLOCK } from "./network.js";
import {
  CHUNK,
  countPhase,
  distributePhase,
  extremesPhase,
  LEAF,
  LEAF_AREAS,
  leafPhase,
  type Source,
} from "./partition-phases.js";
import { SORT_COST } from "./short-lines.js";
import type { Sorting, SortOperands } from "./sorter.js";

/** Past this many bins, the places being written no longer fit in the nearest cache. */
const CACHED_BINS = 256;
/** More are still worth it if they make leaves shorter, and yet more if they save a level. */
const MAX_USUAL_BINS = 1024;
const MAX_BINS = 4096;
/** The fullest bin of bell-shaped data holds less than this many times the mean. */
const UNEVENNESS = 6;

/** Keys with their indices, or in the end elements. */
export interface Arrays {
  readonly keys: Memory;
  readonly indices: Memory | number;
}

/** Whether any place in a run must get its element. The rest may be left holding anything. */
export type IsWanted = (start: number, count: number) => boolean;

/** Records for the leaf phase. */
class Leaves {
  readonly words: number[] = [];
  elements = 0;

  add(start: number, count: number, isSorted: boolean): void {
    const pitch = isSorted ? 0 : Math.max(pitchOf(count), MIN_BLOCK);
    const step = isSorted ? MAX_BLOCK : count;
    for (let at = 0; at < count; at += step) this.words.push(start + at, Math.min(count - at, step), pitch);
    this.elements += count;
  }
}

/** What a level leaves to do. */
interface Pieces {
  readonly leaves: Leaves;
  readonly runs: KeyRange[];
}

export interface Job {
  readonly run: RoutineRun;
  /** Where the elements end up. It has their keys at first, unless there is an `input`. */
  readonly home: Arrays;
  readonly spare: Arrays;
  /** Elements that are laid out as `home` is. It spares a copy, and usually all use of `spare`. Not for indices. */
  readonly input?: Memory;
  readonly sawNegativeZero: SortOperands["sawNegativeZero"];
  readonly isWanted: IsWanted;
}

/** What one level reads and writes. */
interface LevelJob extends Job {
  readonly from: Arrays;
  readonly to: Arrays;
  readonly isFirst: boolean;
}

const splitPhases = (source: Source, sorting: Sorting) => ({
  extremes: extremesPhase(source),
  count: countPhase(source),
  distribute: distributePhase(source, sorting),
});

export class Partitioner {
  readonly #ofKeys;
  readonly #ofInput;
  readonly #leaf;
  /** Small bins are joined up to this length. The network's time for each element grows with it. */
  readonly #leafLength: number;
  readonly #longestLeaf: number;
  readonly #threads: number;

  constructor(
    private readonly sorting: Sorting,
    { machine, threads }: Processor,
  ) {
    const type = keyTypeOf(sorting.order);
    this.#leafLength = 32 * machine.vectorBytes;
    this.#longestLeaf = longestBlock(machine, type, sorting.indices);
    this.#threads = threads;
    const source = { type, startsWithNaN: startsWithNaN(sorting.order) };
    this.#ofKeys = splitPhases(source, sorting);
    this.#ofInput = splitPhases({ ...source, order: sorting.order }, sorting);
    this.#leaf = leafPhase(sorting);
  }

  phases(readsInput: boolean): AnyPhase[] {
    return [...Object.values(readsInput ? this.#ofInput : this.#ofKeys), this.#leaf];
  }

  /** Leaves the elements of each run in order. The runs follow each other from 0. */
  async sort(runs: readonly KeyRange[], job: Job): Promise<void> {
    const { home, spare, input } = job;
    let [from, to] = input ? [{ keys: input, indices: 0 }, home] : [home, spare];
    for (let left = runs; left.length > 0; [from, to] = [to, to === home ? spare : home])
      left = await this.#split(new Level(left, this.#threads), { ...job, from, to, isFirst: left === runs });
  }

  /** Gives the runs of the next level. */
  async #split(level: Level, job: LevelJob): Promise<KeyRange[]> {
    const { run, from, to, isFirst, sawNegativeZero } = job;
    const readsInput = from.keys === job.input;
    const phases = readsInput ? this.#ofInput : this.#ofKeys;
    const { records: chunks, elements } = level;
    const source = { ...from, chunks, areFloats: Number(isFirst && isFloat(this.sorting.order.dtype)) };
    const work = { tasks: chunks.length / CHUNK.words, elements: 2 * elements, scratchBytes: BINS_BYTES };
    await run.phase(phases.extremes, { ...work, elements }, { ...source, sawNegativeZero });

    const constant = new Leaves();
    const varied: (readonly [Split, isExact: boolean])[] = [];
    for (const split of level.splits) {
      level.share(split, "finite");
      const span = level.share(split, "extremes");
      const isExact = span < Math.min(MAX_BINS, split.count);
      if (span === 0 && !readsInput) constant.add(split.start, split.count, true);
      else {
        level.setBins(split, isExact ? span + 1 : this.#binsFor(split));
        varied.push([split, isExact]);
      }
    }
    await this.#finish(constant, from, job);
    if (varied.length === 0) return [];

    const counters = new Uint32Array(level.counters);
    await run.phase(phases.count, work, { ...source, counters });
    const pieces: Pieces = { leaves: new Leaves(), runs: [] };
    for (const [split, isExact] of varied) {
      const sizes = level.placeBins(split, counters);
      const wanted = this.#divide(split.start, sizes, isExact, job.isWanted, pieces);
      level.setWanted(split, wanted);
      if (this.sorting.isSparse) level.dropOthers(split, wanted, counters);
    }
    await run.phase(phases.distribute, work, {
      ...source,
      counters,
      toKeys: to.keys,
      toIndices: to.indices,
      lastPlace: elements - 1,
    });
    await this.#finish(pieces.leaves, to, job);
    return pieces.runs;
  }

  #binsFor({ count }: KeyRange): number {
    const binsUnder = (length: number): number => Math.ceil((UNEVENNESS * count) / length);
    const needed = binsUnder(this.#longestLeaf);
    if (needed > MAX_BINS) return this.sorting.isSparse ? MAX_BINS : CACHED_BINS;
    return Math.max(needed, clamp(binsUnder(this.#leafLength), CACHED_BINS, MAX_USUAL_BINS));
  }

  #finish({ words, elements }: Leaves, from: Arrays, { run, home }: LevelJob): Promise<void> {
    const work = {
      tasks: words.length / LEAF.words,
      elements: SORT_COST * elements,
      scratchBytes: LEAF_AREAS.end,
    };
    const args = { ...from, leaves: new Uint32Array(words), toValues: home.keys, toIndices: home.indices };
    return run.phase(this.#leaf, work, args);
  }

  /** Joins small wanted bins into leaves, and makes runs of the others. Gives the wanted bins. */
  #divide(
    first: number,
    sizes: Uint32Array,
    isExact: boolean,
    isWanted: IsWanted,
    { leaves, runs }: Pieces,
  ): number[] {
    const wanted: number[] = [];
    let [leafStart, start] = [first, first];
    for (let bin = 0; bin < sizes.length; start += sizes[bin++]) {
      const count = sizes[bin];
      if (count === 0) continue;
      const isKept = isWanted(start, count);
      const isLong = count > this.#longestLeaf && !isExact;
      if (!isKept || isLong || start + count - leafStart > this.#leafLength) {
        leaves.add(leafStart, start - leafStart, isExact);
        leafStart = isKept && !isLong ? start : start + count;
      }
      if (isKept) wanted.push(bin);
      if (isKept && isLong) runs.push({ start, count });
    }
    leaves.add(leafStart, start - leafStart, isExact);
    return wanted;
  }
}
