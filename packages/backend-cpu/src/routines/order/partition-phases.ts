// The phases that split long runs of keys by their leading bits, and sort the pieces. Each task has a record in a table.

import { elementBytes, type Register, type Word } from "../../schedule/code.js";
import { range, type Vector, type Vectors } from "../../schedule/vectors.js";
import { move, packedSide } from "../phases/move.js";
import { Phase, type Task } from "../phases/phase.js";
import { Bins, type BinVisitor, eachBin, increment } from "./bins.js";
import { BLOCK_AREAS, MAX_BLOCK, MAX_PLAIN_BLOCK, sortBlock } from "./block.js";
import { gatherLine } from "./gather.js";
import { decode, flagNegativeZero, keyTypeOf, nameOf, type Order, readKeys } from "./keys.js";
import { areas, eachVector, INDEX_BYTES, prefetchNextLine, vectorsOf } from "./lanes.js";
import { keyOf, type Sorting } from "./sorter.js";
import { type Keys, spreadOf } from "./spread.js";
import { LineTile, TILE_PARAMETERS, viewParameters } from "./tiles.js";

/**
 * A chunk's record, in 32-bit words, of which each key of a `Spread` takes two. It has `bins` counters, from number
 * `counters` on, and is left alone if it has none.
 * Keys need not be moved unless their bin is in one of two spans, each a first bin and a count.
 */
export const CHUNK = {
  extremes: 0,
  finite: 4,
  start: 8,
  count: 9,
  bins: 10,
  counters: 11,
  spans: 12,
  words: 16,
} as const;

/** In a sparse sort, the counter of a bin whose keys need not be moved. */
export const UNWANTED = 2 ** 32 - 1;

/** A leaf's record. Its `pitch` is 0 if it is in order already. */
export const LEAF = { start: 0, count: 1, pitch: 2, words: 3 } as const;

export const LEAF_AREAS = areas(BLOCK_AREAS.end, {
  keys: 4 * MAX_PLAIN_BLOCK,
  positions: INDEX_BYTES * MAX_BLOCK,
});

export const loadPhase = (order: Order, withIndices: boolean) =>
  new Phase(
    `sort load ${nameOf(order)} ${withIndices}`,
    [...TILE_PARAMETERS, ...viewParameters("x", "keys", "indices"), "sawNegativeZero"],
    (task) => {
      const { code, machine } = task;
      const tile = new LineTile(task);
      const { length, lines } = tile;
      const [pitch, sawNegativeZero] = [task.parameter("length"), task.parameter("sawNegativeZero")];
      const keys = tile.side("keys").address;
      readKeys(code, machine, order, tile.side("x"), { keys, pitch, length, lines, sawNegativeZero });
      if (!withIndices) return;
      const [v, indices] = [vectorsOf(code, machine), tile.side("indices")];
      code.count(lines, 1, (line) => {
        const address = code.at(indices.address, line, indices.across);
        eachVector(code, length, (first) => {
          const numbers = v.apply("add", v.laneNumbers(), v.splat(code.add(tile.start, first)));
          v.store("store", numbers, code.at(address, first, INDEX_BYTES));
        });
      });
    },
  );

/** What a level reads: keys, or the elements of an input where they lie. */
export type Source = Pick<Keys, "type" | "order" | "startsWithNaN">;

const nameOfSource = ({ type, order, startsWithNaN }: Source): string =>
  order ? nameOf(order) : `${type} ${startsWithNaN}`;

const CHUNK_PARAMETERS = ["chunks", "keys", "areFloats"] as const;

/** Part of a run. */
class Chunk<Name extends string> {
  readonly v: Vectors;
  readonly record: Register;
  readonly keys: Keys;
  readonly areFloats: Register;

  constructor(task: Task<Name | (typeof CHUNK_PARAMETERS)[number]>, source: Source) {
    const { code } = task;
    this.v = vectorsOf(code, task.machine);
    this.record = code.at(task.parameter("chunks"), task.index, 4 * CHUNK.words);
    const address = code.at(task.parameter("keys"), this.field(CHUNK.start), elementBytes(source.type));
    this.keys = { ...source, address, count: this.field(CHUNK.count) };
    this.areFloats = task.parameter("areFloats");
  }

  field(word: number): Register {
    return this.v.code.loadUnsigned(this.record, 4 * word);
  }

  counters(table: Word): Register {
    return this.v.code.at(table, this.field(CHUNK.counters), 4);
  }

  eachBin(visit: BinVisitor, isWanted?: (bins: Vector) => Vector): void {
    const { v, keys } = this;
    const [extremes, finite] = [CHUNK.extremes, CHUNK.finite].map((word) => {
      const [low, high] = [0, 8].map((offset) => v.loadSplat(keys.type, this.record, 4 * word + offset));
      return [low, high] as const;
    });
    const bins = new Bins(v, keys, { extremes, finite, areFloats: this.areFloats }, this.field(CHUNK.bins));
    v.code.when(this.field(CHUNK.bins), () => eachBin(v, keys, bins, visit, isWanted));
  }
}

/** Sets each chunk's `extremes` and `finite`. */
export const extremesPhase = (source: Source) =>
  new Phase(`sort extremes ${nameOfSource(source)}`, [...CHUNK_PARAMETERS, "sawNegativeZero"], (task) => {
    const { v, keys, record, areFloats } = new Chunk(task, source);
    const changes = source.order && v.variable(v.constant(source.type, 0));
    const spread = spreadOf(v, keys, areFloats, changes);
    if (changes) flagNegativeZero(v, changes, task.parameter("sawNegativeZero"));
    for (const name of ["extremes", "finite"] as const)
      for (const [at, [key]] of spread[name].entries())
        task.code.effect({ op: "storeFirst", offset: 4 * CHUNK[name] + 8 * at }, record, key);
  });

export const countPhase = (source: Source) =>
  new Phase(`sort count ${nameOfSource(source)}`, [...CHUNK_PARAMETERS, "counters"], (task) => {
    const chunk = new Chunk(task, source);
    const counters = chunk.counters(task.parameter("counters"));
    chunk.eachBin((bins) => void increment(task.code, counters, bins));
  });

/** Moves each key, and its index, to where its counter points. */
export const distributePhase = (source: Source, { indices: withIndices, isSparse = false }: Sorting) =>
  new Phase(
    `sort distribute ${nameOfSource(source)} ${withIndices} ${isSparse}`,
    [...CHUNK_PARAMETERS, "counters", "indices", "toKeys", "toIndices", "lastPlace"],
    (task) => {
      const { code } = task;
      const chunk = new Chunk(task, source);
      const { v } = chunk;
      const indices = code.at(task.parameter("indices"), chunk.field(CHUNK.start), INDEX_BYTES);
      const [toKeys, toIndices, lastPlace] = (["toKeys", "toIndices", "lastPlace"] as const).map((name) =>
        task.parameter(name),
      );
      const spans = range(4).map((word) => v.loadSplat("u32", chunk.record, 4 * (CHUNK.spans + word)));
      const isWanted = (bins: Vector): Vector => {
        const [a, b] = [0, 2].map((at) => v.compare("lt", v.apply("sub", bins, spans[at]), spans[at + 1]));
        return v.bitwise("or", a, b);
      };
      function scatter(to: Word, places: readonly Word[], from: Word, unit: number): void {
        for (const [lane, place] of places.entries()) {
          const target = code.at(to, place, unit);
          code.copy(target, code.add(from, lane * unit), unit);
          prefetchNextLine(code, target);
        }
      }
      const counters = chunk.counters(task.parameter("counters"));
      const moveKeys: BinVisitor = (bins, first, key) => {
        const held = increment(code, counters, bins);
        // An input may be borrowed, and have changed since it was counted.
        const places = source.order ? held.map((place) => code.min(place, lastPlace)) : held;
        scatter(toKeys, places, key, elementBytes(source.type));
        if (withIndices) scatter(toIndices, places, code.at(indices, first, INDEX_BYTES), INDEX_BYTES);
      };
      // Moving a wanted key's neighbours too would touch every page of the workspace.
      const moveWantedKeys: BinVisitor = (bins, first, key) => {
        for (const [lane, bin] of bins.entries()) {
          const isIn = code.lt(code.loadUnsigned(code.at(counters, bin, 4)), UNWANTED);
          code.seldom(isIn, () =>
            moveKeys([bin], code.add(first, lane), code.add(key, lane * elementBytes(source.type))),
          );
        }
      };
      chunk.eachBin(isSparse ? moveWantedKeys : moveKeys, isWanted);
    },
  );

/** Sorts each leaf, and writes its elements and their indices at the same place, in the same arrays or others. */
export const leafPhase = ({ order, values, indices }: Sorting) =>
  new Phase(
    `sort leaves ${keyOf({ order, values, indices })}`,
    ["leaves", "keys", "indices", "toValues", "toIndices"],
    (task) => {
      const { code, machine } = task;
      const type = keyTypeOf(order);
      const unit = elementBytes(type);
      const record = code.at(task.parameter("leaves"), task.index, 4 * LEAF.words);
      const [start, length, pitch] = [LEAF.start, LEAF.count, LEAF.pitch].map((word) =>
        code.loadUnsigned(record, 4 * word),
      );
      const [keys, positions] = [LEAF_AREAS.keys, LEAF_AREAS.positions].map((at) =>
        code.add(code.scratch, at),
      );
      const copy = (bytes: number, to: Word, from: Word): void =>
        move(code, machine, bytes, packedSide(code, to, bytes, 0), packedSide(code, from, bytes, 0), {
          length,
          lines: 1,
        });

      code.when(values ? 1 : pitch, () => copy(unit, keys, code.at(task.parameter("keys"), start, unit)));
      code.when(pitch, () => sortBlock(machine, type, indices)(code, { keys, positions, length, pitch }));
      if (values) {
        decode(code, machine, order, keys, length);
        copy(unit, code.at(task.parameter("toValues"), start, unit), keys);
      }
      if (!indices) return;
      // The keys are done with, and a plain copy brings the indices into the cache faster than a gather would.
      copy(INDEX_BYTES, keys, code.at(task.parameter("indices"), start, INDEX_BYTES));
      const target = code.at(task.parameter("toIndices"), start, INDEX_BYTES);
      const lines = [target, keys, positions].map((address) => ({ address, stride: INDEX_BYTES }));
      code.when(
        pitch,
        () => gatherLine(code, INDEX_BYTES, length, lines),
        () => copy(INDEX_BYTES, target, keys),
      );
    },
  );
