// Fills a register with lanes from anywhere.
import type { Code, Register } from "../schedule/code.js";
import { range } from "../schedule/vectors.js";
import { type Footprint, inOrder, type Location } from "./brick.js";

/** A whole vector, or one element in every lane. */
export interface Load extends Location {
  readonly length: number;
}

export interface Lane {
  readonly register: Register;
  readonly lane: number;
}

export const covers = (load: Load, { origin, offset }: Location): boolean =>
  origin === load.origin && offset >= load.offset && offset < load.offset + load.length;

/** The fewest loads that cover a register's elements. None leaves the footprint, which may end its buffer. */
export function loadsFor({ highest }: Footprint, wanted: readonly Location[]): Load[] {
  const lastStart = highest - wanted.length + 1;
  const loads: Load[] = [];
  for (let left = wanted.toSorted(inOrder); left.length > 0; ) {
    const [{ origin, offset }] = left;
    const whole = { origin, offset: Math.min(offset, lastStart), length: wanted.length };
    const isShared = left.some((other) => other.offset !== offset && covers(whole, other));
    const load = lastStart >= 0 && isShared ? whole : { origin, offset, length: 1 };
    loads.push(load);
    left = left.filter((location) => !covers(load, location));
  }
  return loads;
}

/** It takes a shuffle for each register after the first. A lane that is not yet filled stays put, which may allow a blend. */
export function assemble(code: Code, wanted: readonly Lane[]): Register {
  const inPlace = range(wanted.length);
  const [first, ...rest] = new Set(wanted.map(({ register }) => register));
  const shuffle = (lanes: number[], a: Register, b: Register): Register =>
    lanes.every((lane, at) => lane === at) ? a : code.value(first.type, { op: "shuffle", lanes }, a, b);
  const ofFirst = wanted.map(({ register, lane }, at) => (register === first ? lane : at));
  if (rest.length === 0) return shuffle(ofFirst, first, first);
  return rest.reduce((filled, next, index) => {
    const kept = index === 0 ? ofFirst : inPlace;
    const lanes = wanted.map(({ register, lane }, at) =>
      register === next ? wanted.length + lane : kept[at],
    );
    return shuffle(lanes, filled, next);
  }, first);
}
