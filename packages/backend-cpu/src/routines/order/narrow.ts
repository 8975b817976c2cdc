// Finds what a sort would put at a few places of a line in scratch. It counts the keys in each bin, keeps only the bin
// that holds a place, and does so again until few keys are left, or only equal ones.
import { isFloat } from "@opfuse/core/internal";
import { type Code, elementBytes, type Machine, type Register, type Word } from "../../schedule/code.js";
import type { Vector, Vectors } from "../../schedule/vectors.js";
import type { Cursor } from "../phases/cursors.js";
import { Bins, type BinVisitor, eachBin, increment } from "./bins.js";
import { BLOCK_AREAS, MAX_BLOCK, sortBlock } from "./block.js";
import { decode, keyTypeOf, type Order } from "./keys.js";
import { areas, LANES, vectorsOf } from "./lanes.js";
import { MIN_BLOCK } from "./network.js";
import { type Keys, spreadOf } from "./spread.js";

const BINS = 512;
const MAX_PLACES = 32;

export const NARROW_AREAS = areas(BLOCK_AREAS.end, {
  lineCounters: 4 * BINS,
  keptCounters: 4 * BINS,
  isFound: MAX_PLACES,
});

/** To find a place takes a pass over the line, and as long as this many more keys would. */
const PLACE_COST = 1400;

/** The passes that take as long as sorting a block, or as partitioning a longer line, which has a cost of its own. */
function affordablePasses({ vectorBytes }: Machine, order: Order, length: number): number {
  if (length > MAX_BLOCK) return 4 + (10 * MAX_BLOCK) / length;
  return vectorBytes === 64 && keyTypeOf(order) === "u32" ? 3 : 7;
}

/** Whether it is quicker than the other ways. Places mostly come in neighbouring pairs, which share a pass. */
export const suitsNarrowing = (machine: Machine, order: Order, length: number, places: number): boolean =>
  length > MIN_BLOCK &&
  places <= MAX_PLACES &&
  Math.max(places >> 1, 1) * (1 + PLACE_COST / length) <= affordablePasses(machine, order, length);

class Histogram {
  readonly high: Vector;
  readonly bins: Bins;

  constructor(
    private readonly v: Vectors,
    private readonly keys: Keys,
    private readonly counters: Word,
    areFloats: boolean,
  ) {
    const { code } = v;
    const spread = spreadOf(v, keys, Number(areFloats));
    this.high = spread.extremes[1];
    this.bins = new Bins(v, keys, spread, BINS);
    code.count(BINS, LANES, (bin) => v.store("store", v.constant("u32", 0), code.at(counters, bin, 4)));
    eachBin(v, keys, this.bins, (bins) => void increment(code, counters, bins));
  }

  /** Copies the keys of the bin that holds `place`, perhaps over themselves. Gives the first one's place, and their count. */
  extract(place: Word, to: Word): [first: Register, count: Register] {
    const { v, keys } = this;
    const { code } = v;
    const unit = elementBytes(keys.type);
    const [bin, first, count] = [0, 0, code.loadUnsigned(this.counters)].map((word) => code.variable(word));
    code.while(
      () => code.not(code.lt(place, code.add(first, count))),
      () => {
        code.advance(first, count);
        code.advance(bin, 1);
        code.assign(count, code.loadUnsigned(code.at(this.counters, bin, 4)));
      },
    );
    const [kept, wanted] = [code.variable(0), v.bitcast(v.splat(bin), "u32")];
    const keep: BinVisitor = (bins, _, from) => {
      for (const [lane, each] of bins.entries()) {
        code.copy(code.at(to, kept, unit), code.add(from, lane * unit), unit);
        code.advance(kept, code.eq(each, bin));
      }
    };
    eachBin(v, keys, this.bins, keep, (bins) => v.compare("eq", bins, wanted));
    return [first, count];
  }
}

export interface Sought {
  readonly places: Cursor;
  readonly values: Cursor;
  readonly count: Word;
}

/** `kept` has room for as many keys as the line, and a block more. */
export function narrowLine(
  code: Code,
  machine: Machine,
  order: Order,
  line: Omit<Keys, "type">,
  sought: Sought,
  kept: Word,
): void {
  const [v, type] = [vectorsOf(code, machine), keyTypeOf(order)];
  const unit = elementBytes(type);
  const area = (name: keyof typeof NARROW_AREAS): Word => code.add(code.scratch, NARROW_AREAS[name]);
  const isFound = area("isFound");
  const placeAt = (at: Word): Word =>
    code.loadUnsigned(code.at(sought.places.address, at, sought.places.stride));

  /** The kept keys are in order. */
  function answer(first: Word, count: Word): void {
    decode(code, machine, order, kept, count);
    code.count(sought.count, 1, (at) => {
      const offset = code.sub(placeAt(at), first);
      code.when(code.lt(offset, count), () => {
        code.copy(
          code.at(sought.values.address, at, sought.values.stride),
          code.at(kept, offset, unit),
          unit,
        );
        code.storeUnsigned(code.add(isFound, at), 1, 0, 1);
      });
    });
  }

  const whole = new Histogram(v, { type, ...line }, area("lineCounters"), isFloat(order.dtype));
  code.count(sought.count, 1, (at) => code.storeUnsigned(code.add(isFound, at), 0, 0, 1));
  // A quantile asks for the last place too, to learn whether there is a NaN.
  v.store("store", whole.high, kept);
  answer(code.sub(line.count, 1), 1);

  function find(place: Word): void {
    const [first, count] = whole.extract(place, kept);
    const mayDiffer = code.variable(whole.bins.shift);
    code.while(
      () => code.choose(mayDiffer, code.lt(MIN_BLOCK, count), 0),
      () => {
        // Bins of keys are sure to shrink the range.
        const part = new Histogram(v, { type, address: kept, count }, area("keptCounters"), false);
        const [skipped, left] = part.extract(code.sub(place, first), kept);
        code.advance(first, skipped);
        code.assign(count, left);
        code.assign(mayDiffer, part.bins.shift);
      },
    );
    code.when(mayDiffer, () =>
      sortBlock(machine, type, false)(code, { keys: kept, positions: 0, length: count, pitch: MIN_BLOCK }),
    );
    answer(first, count);
  }
  code.count(sought.count, 1, (at) =>
    code.when(code.not(code.loadUnsigned(code.add(isFound, at), 0, 1)), () => find(placeAt(at))),
  );
}
