// The tables of one level of partitioning: its runs of keys in chunks, and a counter for each bin of each chunk.
import { alignUp, PADDING_BYTES } from "../../schedule/block.js";
import { CHUNK, UNWANTED } from "./partition-phases.js";

/** Chunks grow between these lengths so as to be few for each thread, since each has its own counters. */
const MIN_CHUNK = 1 << 15;
const MAX_CHUNK = 1 << 19;
const CHUNKS_PER_THREAD = 8;

export const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);

export const chunkLengthOf = (elements: number, threads: number): number =>
  clamp(elements / (CHUNKS_PER_THREAD * threads), MIN_CHUNK, MAX_CHUNK);

/** How far apart chunks' counters are. Two threads that count in one cache line would take it from each other. */
export const counterPitchOf = (bins: number): number => alignUp(4 * bins, PADDING_BYTES) / 4;

export interface KeyRange {
  readonly start: number;
  readonly count: number;
}

/** A run, with the numbers of its chunks. */
export interface Split extends KeyRange {
  readonly firstChunk: number;
  readonly chunks: number;
}

export class Level {
  readonly splits: Split[] = [];
  readonly records: Uint32Array<ArrayBuffer>;
  readonly elements: number;
  readonly #keys: BigUint64Array;
  #counters = 0;

  constructor(runs: readonly KeyRange[], threads: number) {
    this.elements = runs.reduce((total, { count }) => total + count, 0);
    const chunkLength = chunkLengthOf(this.elements, threads);
    let firstChunk = 0;
    for (const { start, count } of runs) {
      const chunks = Math.ceil(count / chunkLength);
      this.splits.push({ start, count, firstChunk, chunks });
      firstChunk += chunks;
    }
    this.records = new Uint32Array(firstChunk * CHUNK.words);
    this.#keys = new BigUint64Array(this.records.buffer);
    for (const split of this.splits) {
      const edge = (chunk: number): number => split.start + Math.floor((split.count * chunk) / split.chunks);
      this.#eachChunk(split, (at, chunk) => {
        this.records[at + CHUNK.start] = edge(chunk);
        this.records[at + CHUNK.count] = edge(chunk + 1) - edge(chunk);
      });
    }
  }

  /** How many have been given out. */
  get counters(): number {
    return this.#counters;
  }

  #eachChunk({ firstChunk, chunks }: Split, visit: (record: number, chunk: number) => void): void {
    for (let chunk = 0; chunk < chunks; chunk++) visit((firstChunk + chunk) * CHUNK.words, chunk);
  }

  /** Gives each chunk these extremes of its whole run, and tells how far apart they are. */
  share(split: Split, name: "extremes" | "finite"): number {
    const keys = this.#keys;
    let [low, high] = [2n ** 64n, 0n];
    this.#eachChunk(split, (record) => {
      const at = (record + CHUNK[name]) / 2;
      if (keys[at] < low) low = keys[at];
      if (keys[at + 1] > high) high = keys[at + 1];
    });
    this.#eachChunk(split, (record) => keys.set([low, high], (record + CHUNK[name]) / 2));
    return Number(high - low);
  }

  setBins(split: Split, bins: number): void {
    this.#eachChunk(split, (at) => {
      this.records[at + CHUNK.bins] = bins;
      this.records[at + CHUNK.counters] = this.#counters;
      this.#counters += counterPitchOf(bins);
    });
  }

  /** Turns each chunk's counts into the places where its keys go, and gives the size of each bin. */
  placeBins({ start, firstChunk, chunks }: Split, table: Uint32Array): Uint32Array {
    const [bins, first] = [CHUNK.bins, CHUNK.counters].map(
      (word) => this.records[firstChunk * CHUNK.words + word],
    );
    const pitch = counterPitchOf(bins);
    const end = first + chunks * pitch;
    const sizes = new Uint32Array(bins);
    for (let row = first; row < end; row += pitch) {
      for (let bin = 0; bin < bins; bin++) {
        const before = sizes[bin];
        sizes[bin] += table[row + bin];
        table[row + bin] = before;
      }
    }
    for (let row = first; row < end; row += pitch)
      for (let bin = 0, place = start; bin < bins; place += sizes[bin++]) table[row + bin] += place;
    return sizes;
  }

  /** Sets spans that cover these ascending bins, and leave out the widest gap between them. */
  setWanted(split: Split, bins: readonly number[]): void {
    let [cut, widest] = [0, 0];
    for (let at = 1; at < bins.length; at++)
      if (bins[at] - bins[at - 1] > widest) [cut, widest] = [at, bins[at] - bins[at - 1]];
    const last = bins[bins.length - 1];
    const spans = [bins[0], cut > 0 ? bins[cut - 1] - bins[0] + 1 : 0, bins[cut], last - bins[cut] + 1];
    this.#eachChunk(split, (at) => this.records.set(spans, at + CHUNK.spans));
  }

  /** Marks the counters of all but these bins. */
  dropOthers(split: Split, bins: readonly number[], table: Uint32Array): void {
    this.#eachChunk(split, (at) => {
      const row = this.records[at + CHUNK.counters];
      const places = bins.map((bin) => table[row + bin]);
      table.fill(UNWANTED, row, row + this.records[at + CHUNK.bins]);
      for (const [index, bin] of bins.entries()) table[row + bin] = places[index];
    });
  }
}
