// Keys in bins of equal width: `(key - low) >> shift`.
import { PADDING_BYTES } from "../../schedule/block.js";
import { type Code, elementBytes, type Register, type Word } from "../../schedule/code.js";
import { range, type Vector, type Vectors } from "../../schedule/vectors.js";
import { eachVector, greatestKey, type KeyType, LANES, prefetchAhead } from "./lanes.js";

/** At least a vector of keys in memory. */
export interface Keys {
  readonly type: KeyType;
  readonly address: Word;
  readonly count: Word;
}

export interface Bins {
  readonly low: Vector;
  readonly shift: Word;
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

export const shiftedRight = (v: Vectors, x: Vector, by: Word): Vector =>
  x.map((register) => v.code.value(register.type, { op: "shiftRight" }, register, by));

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
  { low, shift }: Bins,
  visit: (bins: readonly Register[], first: Word) => void,
  isWanted?: (bins: Vector) => Vector,
): void {
  const { code } = v;
  const binsAt = (first: Word): Vector =>
    v.convert(shiftedRight(v, v.apply("sub", loadAhead(v, keys, first), low), shift), "u32");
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
