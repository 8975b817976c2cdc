// Keys in bins, which are in the keys' order.

import { PADDING_BYTES } from "../../schedule/block.js";
import { type Code, elementBytes, type Register, type Word } from "../../schedule/code.js";
import { range, type Vector, type Vectors } from "../../schedule/vectors.js";
import { decoded } from "./keys.js";
import { eachVector, greatestKey, type KeyType, LANES, prefetchAhead } from "./lanes.js";

/** At least a vector of keys in memory. */
export interface Keys {
  readonly type: KeyType;
  readonly address: Word;
  readonly count: Word;
}

/** The start of a thread's scratch is used for one vector of bins. */
export const BINS_BYTES = PADDING_BYTES;

/** Bins are loaded this many at a time, since a processor may hold a load back until it knows where earlier stores go. */
const TOGETHER = 8;

function loadAhead(v: Vectors, { type, address }: Keys, first: Word): Vector {
  const at = v.code.at(address, first, elementBytes(type));
  prefetchAhead(v.code, at, elementBytes(type));
  return v.load(type, at);
}

const shiftedRight = (v: Vectors, x: Vector, by: Word): Vector =>
  x.map((register) => v.code.value(register.type, { op: "shiftRight" }, register, by));

const FLOATS = {
  u32: { dtype: "float32", type: "f32", fractionBits: 23 },
  u64: { dtype: "float64", type: "f64", fractionBits: 52 },
} as const;

/** Keys give each power of two an equal share of the bins. Over more than this many, most of those are usually empty. */
const MAX_BINADES = 16;

/** Up to `count` bins of equal width between two keys: in the keys, or if `areFloats` and that looks better, in the values. */
export class Bins {
  /** If it is zero, the keys in a bin are all equal. */
  readonly shift: Register;
  readonly #isByValue: Word;
  readonly #scale: Vector;
  readonly #origin: Vector;

  constructor(
    private readonly v: Vectors,
    private readonly type: KeyType,
    private readonly extremes: readonly [low: Vector, high: Vector],
    count: Word,
    areFloats: Word,
  ) {
    const { code } = v;
    const [low, high] = extremes;
    const span = v.apply("sub", high, low);
    const last = v.splat(code.sub(count, 1));
    const exceeds = (x: Vector, limit: Vector): Word => v.any(v.compare("lt", limit, x));
    const lastBin = v.convert(last, type);
    this.shift = code.variable(0);
    for (let step = 4 * elementBytes(type); step >= 1; step /= 2) {
      const isTooFine = exceeds(shiftedRight(v, span, code.add(this.shift, step - 1)), lastBin);
      code.advance(this.shift, code.choose(isTooFine, step, 0));
    }

    const float = FLOATS[type];
    this.#origin = this.#valuesOf(low);
    this.#scale = v.apply(
      "div",
      v.convert(last, float.type),
      v.apply("sub", this.#valuesOf(high), this.#origin),
    );
    this.#isByValue = [
      exceeds(span, v.constant(type, BigInt(MAX_BINADES) << BigInt(float.fractionBits))),
      exceeds(this.#scale, v.constant(float.type, 0)),
      exceeds(v.constant(float.type, Infinity), this.#scale),
    ].reduce<Word>((all, each) => code.choose(each, all, 0), areFloats);
  }

  /** A descending order's keys are those of the negated values. */
  #valuesOf(keys: Vector): Vector {
    return decoded(this.v, { dtype: FLOATS[this.type].dtype, descending: false }, keys);
  }

  of(keys: Vector): Vector {
    const { v, type } = this;
    const bins = v.variable(shiftedRight(v, v.apply("sub", keys, this.extremes[0]), this.shift));
    v.code.when(this.#isByValue, () => {
      // Adding this leaves the nearest whole number in the low bits.
      const rounder = v.constant(FLOATS[type].type, 2 ** FLOATS[type].fractionBits);
      const scaled = v.apply("mul", v.apply("sub", this.#valuesOf(keys), this.#origin), this.#scale);
      v.assign(bins, v.bitcast(v.bitwise("xor", v.apply("add", scaled, rounder), rounder), type));
    });
    return v.convert(bins, "u32");
  }
}

/** The least key and the greatest, each in every lane. */
export function extremesOf(v: Vectors, keys: Keys): [low: Vector, high: Vector] {
  const [low, high] = [greatestKey(keys.type), 0].map((key) => v.variable(v.constant(keys.type, key)));
  eachVector(v.code, keys.count, (first) => {
    const vector = loadAhead(v, keys, first);
    v.assign(low, v.min(low, vector));
    v.assign(high, v.max(high, vector));
  });
  function across(op: "min" | "max", vector: Vector): Vector {
    let x = vector;
    for (let distance = 1; distance < LANES; distance *= 2)
      x = v[op](
        x,
        v.permute(x, (lane) => lane ^ distance),
      );
    return x;
  }
  return [across("min", low), across("max", high)];
}

/** Visits the bins of a few neighbouring keys at a time, in order. It may skip a vector that has none that `isWanted`. */
export function eachBin(
  v: Vectors,
  keys: Keys,
  binning: Bins,
  visit: (bins: readonly Register[], first: Word) => void,
  isWanted?: (bins: Vector) => Vector,
): void {
  const { code } = v;
  const binsAt = (first: Word): Vector => binning.of(loadAhead(v, keys, first));
  const whole = code.and(keys.count, -LANES);
  code.count(whole, LANES, (first) => {
    const bins = binsAt(first);
    code.when(isWanted ? v.any(isWanted(bins)) : 1, () => {
      v.store("store", bins, code.scratch);
      for (let lane = 0; lane < LANES; lane += TOGETHER)
        visit(
          range(TOGETHER).map((at) => code.loadUnsigned(code.scratch, 4 * (lane + at))),
          code.add(first, lane),
        );
    });
  });
  const last = code.sub(keys.count, LANES);
  v.store("store", binsAt(last), code.scratch);
  const visitOne = (at: Word): void =>
    visit([code.loadUnsigned(code.at(code.scratch, code.sub(at, last), 4))], at);
  code.count(keys.count, 1, visitOne, whole);
}

/** Adds one to each bin's counter, and gives what they held. */
export const increment = (code: Code, counters: Word, bins: readonly Word[]): Register[] =>
  bins.map((bin) => {
    const counter = code.at(counters, bin, 4);
    const held = code.loadUnsigned(counter);
    code.storeUnsigned(counter, code.add(held, 1));
    return held;
  });
