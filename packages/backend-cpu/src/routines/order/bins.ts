// Keys in bins, which are in the keys' order.

import { PADDING_BYTES } from "../../schedule/block.js";
import { type Code, elementBytes, type Register, type Word } from "../../schedule/code.js";
import { range, type Vector, type Vectors } from "../../schedule/vectors.js";
import { decoded } from "./keys.js";
import { LANES } from "./lanes.js";
import { ascending, FLOATS, type Keys, loadAhead, type Spread } from "./spread.js";

/** The start of a thread's scratch is used for one vector of bins, and then one of keys. */
export const BINS_BYTES = 2 * PADDING_BYTES;

/** Bins are loaded this many at a time, since a processor may hold a load back until it knows where earlier stores go. */
const TOGETHER = 8;

const shiftedRight = (v: Vectors, x: Vector, by: Word): Vector =>
  x.map((register) => v.code.value(register.type, { op: "shiftRight" }, register, by));

/** Keys give each power of two an equal share of the bins. Over more than this many, most of those are usually empty. */
const MAX_BINADES = 16;

/**
 * Up to `count` bins of equal width: in the keys, or if they are floats' and that looks better, in the values. Those span
 * only the finite ones, or one NaN would leave all the numbers in a few bins. The others join the first bin or the last.
 */
export class Bins {
  /** If it is zero, the keys in a bin are all equal. */
  readonly shift: Register;
  readonly last: Vector;
  readonly #isByValue: Word;
  readonly #scale: Vector;
  readonly #origin: Vector;
  readonly #top: Vector;

  constructor(
    private readonly v: Vectors,
    private readonly keys: Keys,
    private readonly spread: Spread,
    count: Word,
  ) {
    const [{ code }, { type }, [low, high]] = [v, keys, spread.extremes];
    const span = v.apply("sub", high, low);
    const last = v.splat(code.sub(count, 1));
    this.last = v.bitcast(last, "u32");
    const exceeds = (x: Vector, limit: Vector): Word => v.any(v.compare("lt", limit, x));
    const lastBin = v.convert(last, type);
    this.shift = code.variable(0);
    for (let step = 4 * elementBytes(type); step >= 1; step /= 2) {
      const isTooFine = exceeds(shiftedRight(v, span, code.add(this.shift, step - 1)), lastBin);
      code.advance(this.shift, code.choose(isTooFine, step, 0));
    }

    const float = FLOATS[type];
    const [least, greatest] = spread.finite.map((key) => decoded(v, ascending(type), key));
    this.#origin = least;
    this.#top = v.convert(last, float.type);
    this.#scale = v.apply("div", this.#top, v.apply("sub", greatest, least));
    this.#isByValue = [
      exceeds(span, v.constant(type, BigInt(MAX_BINADES) << BigInt(float.fractionBits))),
      exceeds(this.#scale, v.constant(float.type, 0)),
      exceeds(v.constant(float.type, Infinity), this.#scale),
    ].reduce<Word>((all, each) => code.choose(each, all, 0), spread.areFloats);
  }

  /** A NaN takes the bound that it meets first. */
  #clamped(scaled: Vector): Vector {
    const { v, keys } = this;
    const raised = (x: Vector): Vector => v.apply("pmax", x, v.constant(FLOATS[keys.type].type, 0));
    const lowered = (x: Vector): Vector => v.apply("pmin", x, this.#top);
    return keys.startsWithNaN ? lowered(raised(scaled)) : raised(lowered(scaled));
  }

  of(keys: Vector): Vector {
    const [{ v }, { type }] = [this, this.keys];
    const bins = v.variable(shiftedRight(v, v.apply("sub", keys, this.spread.extremes[0]), this.shift));
    v.code.when(this.#isByValue, () => {
      // Adding this leaves the nearest whole number in the low bits.
      const rounder = v.constant(FLOATS[type].type, 2 ** FLOATS[type].fractionBits);
      const offset = v.apply("sub", decoded(v, ascending(type), keys), this.#origin);
      const scaled = this.#clamped(v.apply("mul", offset, this.#scale));
      v.assign(bins, v.bitcast(v.bitwise("xor", v.apply("add", scaled, rounder), rounder), type));
    });
    return v.convert(bins, "u32");
  }
}

/** Takes the bins of a few neighbouring keys, the number of the first, and its address. */
export type BinVisitor = (bins: readonly Register[], first: Word, key: Word) => void;

/** Visits every key in order. It may skip a vector that has no bin that `isWanted`. */
export function eachBin(
  v: Vectors,
  keys: Keys,
  binning: Bins,
  visit: BinVisitor,
  isWanted?: (bins: Vector) => Vector,
): void {
  const { code } = v;
  const unit = elementBytes(keys.type);
  function read(first: Word): [Vector, bins: Vector] {
    const vector = loadAhead(v, keys, first);
    const bins = binning.of(vector);
    // An input may be borrowed, and have changed since its extremes were found.
    return [vector, keys.order ? v.min(bins, binning.last) : bins];
  }
  /** Gives the address of the keys. */
  function spill(first: Word, vector: Vector, bins: Vector): Word {
    v.store("store", bins, code.scratch);
    if (!keys.order) return code.at(keys.address, first, unit);
    v.store("store", vector, code.scratch, PADDING_BYTES);
    return code.add(code.scratch, PADDING_BYTES);
  }
  const whole = code.and(keys.count, -LANES);
  code.count(whole, LANES, (first) => {
    const [vector, bins] = read(first);
    code.when(isWanted ? v.any(isWanted(bins)) : 1, () => {
      const address = spill(first, vector, bins);
      for (let lane = 0; lane < LANES; lane += TOGETHER)
        visit(
          range(TOGETHER).map((at) => code.loadUnsigned(code.scratch, 4 * (lane + at))),
          code.add(first, lane),
          code.add(address, lane * unit),
        );
    });
  });
  const last = code.sub(keys.count, LANES);
  const address = spill(last, ...read(last));
  const visitLane = (lane: Word): void =>
    visit(
      [code.loadUnsigned(code.at(code.scratch, lane, 4))],
      code.add(last, lane),
      code.at(address, lane, unit),
    );
  code.count(LANES, 1, visitLane, code.sub(whole, last));
}

/** Adds one to each bin's counter, and gives what they held. */
export const increment = (code: Code, counters: Word, bins: readonly Word[]): Register[] =>
  bins.map((bin) => {
    const counter = code.at(counters, bin, 4);
    const held = code.loadUnsigned(counter);
    code.storeUnsigned(counter, code.add(held, 1));
    return held;
  });
