// How far a run of keys reaches, which decides its bins.
import { elementBytes, type Word } from "../../schedule/code.js";
import type { Vector, Vectors } from "../../schedule/vectors.js";
import { decoded, elementTypeOf, encode, type Order } from "./keys.js";
import { eachVector, greatestKey, type KeyType, LANES, prefetchAhead } from "./lanes.js";

/** At least a vector of keys in memory. */
export interface Keys {
  readonly type: KeyType;
  readonly address: Word;
  readonly count: Word;
  /** If set, the memory is an input, and has elements to be made into keys. */
  readonly order?: Order;
  readonly startsWithNaN?: boolean;
}

export function loadAhead(v: Vectors, { type, address, order }: Keys, first: Word, changes?: Vector): Vector {
  const at = v.code.at(address, first, elementBytes(type));
  prefetchAhead(v.code, at, elementBytes(type));
  return order ? encode(v, order, v.load(elementTypeOf(order), at), changes) : v.load(type, at);
}

export const FLOATS = {
  u32: { dtype: "float32", type: "f32", fractionBits: 23 },
  u64: { dtype: "float64", type: "f64", fractionBits: 52 },
} as const;

/** A descending order's keys are those of the negated values. */
export const ascending = (type: KeyType): Order => ({ dtype: FLOATS[type].dtype, descending: false });

/** The least key and the greatest, each in every lane. */
type Extremes = readonly [low: Vector, high: Vector];

/** What is known of the keys to put in bins. */
export interface Spread {
  readonly extremes: Extremes;
  readonly areFloats: Word;
  /** Of floats, the extremes among those that are finite. */
  readonly finite: Extremes;
}

function acrossLanes(v: Vectors, [low, high]: readonly Vector[]): Extremes {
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

/** `changes` is as in `encode`. */
function extremesOf(v: Vectors, keys: Keys, changes?: Vector): Extremes {
  const [low, high] = [greatestKey(keys.type), 0].map((key) => v.variable(v.constant(keys.type, key)));
  eachVector(v.code, keys.count, (first) => {
    const vector = loadAhead(v, keys, first, changes);
    v.assign(low, v.min(low, vector));
    v.assign(high, v.max(high, vector));
  });
  return acrossLanes(v, [low, high]);
}

/** With no finite one, the low is above the high. */
function finiteExtremesOf(v: Vectors, keys: Keys): Extremes {
  const order = ascending(keys.type);
  const [low, high] = [Infinity, -Infinity].map((x) => v.variable(v.constant(FLOATS[keys.type].type, x)));
  eachVector(v.code, keys.count, (first) => {
    const x = decoded(v, order, loadAhead(v, keys, first));
    const finiteOrNaN = v.apply("add", x, v.apply("sub", x, x));
    v.assign(low, v.apply("pmin", finiteOrNaN, low));
    v.assign(high, v.apply("pmax", finiteOrNaN, high));
  });
  return acrossLanes(v, [encode(v, order, low), encode(v, order, high)]);
}

/** It reads the keys a second time only if some are of floats that are not finite. */
export function spreadOf(v: Vectors, keys: Keys, areFloats: Word, changes?: Vector): Spread {
  const extremes = extremesOf(v, keys, changes);
  const finite = [v.variable(extremes[0]), v.variable(extremes[1])] as const;
  v.code.when(areFloats, () => {
    const [low, high] = extremes.map((key) => decoded(v, ascending(keys.type), key));
    const isBounded = v.compare(
      "lt",
      v.apply("sub", high, low),
      v.constant(FLOATS[keys.type].type, Infinity),
    );
    v.code.when(v.any(v.not(isBounded)), () => {
      for (const [at, extreme] of finiteExtremesOf(v, keys).entries()) v.assign(finite[at], extreme);
    });
  });
  return { extremes, areFloats, finite };
}
