// Which loads bring a brick's elements into registers.
import { type Footprint, inOrder, type Location } from "./brick.js";

/** A whole vector, or one element in every lane. */
export interface Load extends Location {
  readonly length: number;
}

export const covers = (load: Load, { origin, offset }: Location): boolean =>
  origin === load.origin && offset >= load.offset && offset < load.offset + load.length;

/** The fewest loads of `length` elements that cover those. None leaves the footprint, which may end its buffer. */
export function loadsFor({ highest }: Footprint, wanted: readonly Location[], length: number): Load[] {
  const lastStart = highest - length + 1;
  const loads: Load[] = [];
  for (let left = wanted.toSorted(inOrder); left.length > 0; ) {
    const [{ origin, offset }] = left;
    const whole = { origin, offset: Math.min(offset, lastStart), length };
    const isShared = left.some((other) => other.offset !== offset && covers(whole, other));
    const load = lastStart >= 0 && isShared ? whole : { origin, offset, length: 1 };
    loads.push(load);
    left = left.filter((location) => !covers(load, location));
  }
  return loads;
}
