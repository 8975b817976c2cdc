// Sorts long runs of keys: each level splits them by their leading bits, until the pieces fit in a block. Bins span only
// the keys that a run has, so a level takes at least eight bits off its range, and one of equal keys ends at once.

import type { AnyPhase } from "../phase.js";
import type { Memory, RoutineRun } from "../run.js";
import { BINS_BYTES } from "./bins.js";
import { MAX_BLOCK } from "./block.js";
import { keyTypeOf } from "./keys.js";
import { pitchOf } from "./lanes.js";
import { MIN_BLOCK } from "./network.js";
import {
  CHUNK,
  countPhase,
  distributePhase,
  extremesPhase,
  LEAF,
  LEAF_AREAS,
  leafPhase,
} from "./partition-phases.js";
import { SORT_COST } from "./short-lines.js";
import type { Sorting } from "./sorter.js";

const MIN_BIN_BITS = 8;
const MAX_BIN_BITS = 11;
/** Chunks grow between these lengths so as to be no more than `CHUNKS`, since each has its own counters. */
const CHUNK_LENGTHS = [1 << 15, 1 << 20];
const CHUNKS = 256;

export interface Run {
  readonly start: number;
  readonly count: number;
}

/** Keys with their indices, or in the end elements. */
export interface Arrays {
  readonly keys: Memory;
  readonly indices: Memory | number;
}

/** Whether any place in a run must get its element. The rest may be left holding anything. */
export type IsWanted = (start: number, count: number) => boolean;

/** A run, and its chunks in the table. */
interface Split extends Run {
  readonly firstChunk: number;
  readonly chunks: number;
}

interface Binned extends Split {
  readonly bins: number;
  readonly counters: number;
  /** Whether the keys in a bin are all equal. */
  readonly isExact: boolean;
}

/** Records for the leaf phase. */
class Leaves {
  readonly words: number[] = [];
  elements = 0;

  add(start: number, count: number, isSorted: boolean): void {
    for (let at = 0; at < count; at += MAX_BLOCK)
      this.words.push(
        start + at,
        Math.min(count - at, MAX_BLOCK),
        isSorted ? 0 : Math.max(pitchOf(count), MIN_BLOCK),
      );
    this.elements += count;
  }
}

/** Two spans, each a first bin and a count, that cover these ascending bins and leave out the widest gap. */
function spansOver(bins: readonly number[]): number[] {
  const gap = (at: number): number => (at > 0 ? bins[at] - bins[at - 1] : 0);
  const cut = bins.reduce((widest, _, at) => (gap(at) > gap(widest) ? at : widest), 0);
  const last = bins[bins.length - 1];
  return [bins[0], cut > 0 ? bins[cut - 1] - bins[0] + 1 : 0, bins[cut], last - bins[cut] + 1];
}

/** The runs of one level, and their tables. */
class Level {
  readonly splits: Split[] = [];
  readonly chunks: Uint32Array<ArrayBuffer>;
  readonly elements: number;

  constructor(runs: readonly Run[]) {
    this.elements = runs.reduce((total, { count }) => total + count, 0);
    const chunkLength = Math.min(Math.max(this.elements / CHUNKS, CHUNK_LENGTHS[0]), CHUNK_LENGTHS[1]);
    let tasks = 0;
    for (const { start, count } of runs) {
      const chunks = Math.ceil(count / chunkLength);
      this.splits.push({ start, count, firstChunk: tasks, chunks });
      tasks += chunks;
    }
    this.chunks = new Uint32Array(tasks * CHUNK.words);
    for (const split of this.splits) {
      const edge = (chunk: number): number => split.start + Math.floor((split.count * chunk) / split.chunks);
      this.eachChunk(split, (at, chunk) => {
        this.chunks[at + CHUNK.start] = edge(chunk);
        this.chunks[at + CHUNK.count] = edge(chunk + 1) - edge(chunk);
      });
    }
  }

  eachChunk({ firstChunk, chunks }: Split, visit: (record: number, chunk: number) => void): void {
    for (let chunk = 0; chunk < chunks; chunk++) visit((firstChunk + chunk) * CHUNK.words, chunk);
  }

  /** Chooses a run's bins from its chunks' extremes. Nothing, if those are equal. */
  bin(split: Split, binBits: number, counters: number): Binned | undefined {
    const wide = new BigUint64Array(this.chunks.buffer);
    let [low, high] = [2n ** 64n, 0n];
    this.eachChunk(split, (at) => {
      if (wide[(at + CHUNK.low) / 2] < low) low = wide[(at + CHUNK.low) / 2];
      if (wide[(at + CHUNK.high) / 2] > high) high = wide[(at + CHUNK.high) / 2];
    });
    if (low === high) return undefined;
    const shift = Math.max((high - low).toString(2).length - binBits, 0);
    const bins = Number((high - low) >> BigInt(shift)) + 1;
    this.eachChunk(split, (at, chunk) => {
      wide[(at + CHUNK.low) / 2] = low;
      this.chunks[at + CHUNK.shift] = shift;
      this.chunks[at + CHUNK.counters] = counters + chunk * bins;
    });
    return { ...split, bins, counters, isExact: shift === 0 };
  }

  /** The records of these runs alone. */
  recordsOf(runs: readonly Split[]): Uint32Array<ArrayBuffer> {
    const records = new Uint32Array(runs.reduce((total, { chunks }) => total + chunks, 0) * CHUNK.words);
    let at = 0;
    for (const { firstChunk, chunks } of runs) {
      records.set(this.chunks.subarray(firstChunk * CHUNK.words, (firstChunk + chunks) * CHUNK.words), at);
      at += chunks * CHUNK.words;
    }
    return records;
  }
}

/** Turns each chunk's counts into the places where its keys go, and gives the size of each bin. */
function placeBins({ start, chunks, bins, counters }: Binned, table: Uint32Array): Uint32Array {
  const sizes = new Uint32Array(bins);
  const end = counters + chunks * bins;
  for (let row = counters; row < end; row += bins)
    for (let bin = 0; bin < bins; bin++) sizes[bin] += table[row + bin];
  const next = new Uint32Array(bins);
  for (let bin = 0, place = start; bin < bins; place += sizes[bin++]) next[bin] = place;
  for (let row = counters; row < end; row += bins) {
    for (let bin = 0; bin < bins; bin++) {
      const count = table[row + bin];
      table[row + bin] = next[bin];
      next[bin] += count;
    }
  }
  return sizes;
}

export class Partitioner {
  readonly #phases;

  /** Small bins are joined into leaves of up to `leafLength`. A bin of more than four times that is split again. */
  constructor(
    sorting: Sorting,
    private readonly leafLength: number,
  ) {
    const type = keyTypeOf(sorting.order);
    this.#phases = {
      extremes: extremesPhase(type),
      count: countPhase(type),
      distribute: distributePhase(type, sorting.indices),
      leaf: leafPhase(sorting),
    };
  }

  get phases(): AnyPhase[] {
    return Object.values(this.#phases);
  }

  /** Replaces the keys of each run in `home` with its elements in order. */
  async sort(
    run: RoutineRun,
    runs: readonly Run[],
    home: Arrays,
    spare: Arrays,
    isWanted: IsWanted,
  ): Promise<void> {
    const sortLeaves = ({ words, elements }: Leaves, from: Arrays): Promise<void> => {
      const work = {
        tasks: words.length / LEAF.words,
        elements: SORT_COST * elements,
        scratchBytes: LEAF_AREAS.end,
      };
      const args = { ...from, leaves: new Uint32Array(words), toValues: home.keys, toIndices: home.indices };
      return run.phase(this.#phases.leaf, work, args);
    };

    for (let [left, from, to] = [runs, home, spare]; left.length > 0; [from, to] = [to, from]) {
      const level = new Level(left);
      const tasksOf = (chunks: Uint32Array) => ({
        tasks: chunks.length / CHUNK.words,
        scratchBytes: BINS_BYTES,
      });
      const { elements } = level;
      await run.phase(
        this.#phases.extremes,
        { ...tasksOf(level.chunks), elements },
        { ...from, chunks: level.chunks },
      );

      const [constant, binned] = [new Leaves(), [] as Binned[]];
      let counterCount = 0;
      for (const split of level.splits) {
        const wantedBits =
          left === runs ? MAX_BIN_BITS : Math.log2(pitchOf((4 * split.count) / this.leafLength));
        const bins = level.bin(
          split,
          Math.min(Math.max(wantedBits, MIN_BIN_BITS), MAX_BIN_BITS),
          counterCount,
        );
        if (bins) binned.push(bins);
        else constant.add(split.start, split.count, true);
        counterCount += split.chunks * (bins?.bins ?? 0);
      }
      await sortLeaves(constant, from);

      const counters = new Uint32Array(counterCount);
      const counted = level.recordsOf(binned);
      const work = { ...tasksOf(counted), elements: 2 * elements };
      await run.phase(this.#phases.count, work, { ...from, chunks: counted, counters });

      const [leaves, longer] = [new Leaves(), [] as Run[]];
      for (const split of binned) {
        const spans = spansOver(this.#divide(split, placeBins(split, counters), isWanted, leaves, longer));
        level.eachChunk(split, (at) => level.chunks.set(spans, at + CHUNK.spans));
      }
      const args = {
        ...from,
        chunks: level.recordsOf(binned),
        counters,
        toKeys: to.keys,
        toIndices: to.indices,
      };
      await run.phase(this.#phases.distribute, work, args);
      await sortLeaves(leaves, to);
      left = longer;
    }
  }

  /** Makes each wanted bin part of a leaf, or a run for the next level. Gives those bins. */
  #divide(split: Binned, sizes: Uint32Array, isWanted: IsWanted, leaves: Leaves, longer: Run[]): number[] {
    const wanted: number[] = [];
    let [leafStart, start] = [split.start, split.start];
    const endLeaf = (): void => leaves.add(leafStart, start - leafStart, split.isExact);
    for (let bin = 0; bin < sizes.length; start += sizes[bin++]) {
      const count = sizes[bin];
      if (count === 0) continue;
      const isKept = isWanted(start, count);
      const isLong = count > 4 * this.leafLength && !split.isExact;
      if (!isKept || isLong || start + count - leafStart > this.leafLength) {
        endLeaf();
        leafStart = isKept && !isLong ? start : start + count;
      }
      if (isKept) wanted.push(bin);
      if (isKept && isLong) longer.push({ start, count });
    }
    endLeaf();
    return wanted;
  }
}
