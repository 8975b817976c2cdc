// What the procedures that order elements have in common.
import { roundUp } from "@opfuse/core/internal";
import { LINE_BYTES } from "../../schedule/block.js";
import { type Code, elementBytes, type Machine, type Register, type Word } from "../../schedule/code.js";
import { forEachBlock } from "../../schedule/copies.js";
import { type Vector, Vectors } from "../../schedule/vectors.js";

/** Loops take this many elements at a time on every machine, so a buffer's padding does not depend on it. */
export const LANES = 16;

/** An unsigned integer as wide as the element that it stands for, and in the order wanted. */
export type KeyType = "u32" | "u64";

export const INDEX_BYTES = 4;

export const vectorsOf = (code: Code, machine: Machine): Vectors => new Vectors(code, machine, LANES);

export const greatestKey = (type: KeyType): bigint => 2n ** BigInt(8 * elementBytes(type)) - 1n;

export const shifted = (v: Vectors, x: Vector, op: "shl" | "shr", by: number): Vector =>
  v.map(x[0].type as KeyType, { op, by }, x);

/** Rounds up to a power of two. */
export const pitchOf = (length: number): number =>
  length > 1 ? 2 * (1 << (31 - Math.clz32(length - 1))) : 1;

/** Covers at least `LANES` elements with whole vectors, of which the last may overlap the one before. */
export const eachVector = (code: Code, count: Word, body: (first: Register) => void): void =>
  forEachBlock(code, count, LANES, body);

const PREFETCH_BYTES = 2048;

/** Asks for the memory that a loop, now at this vector, will soon reach. */
export function prefetchAhead(code: Code, address: Word, unit: number): void {
  for (let offset = 0; offset < LANES * unit; offset += LINE_BYTES)
    code.effect({ op: "prefetch", offset: PREFETCH_BYTES + offset, soon: true }, address);
}

/** For writes into bins, which are more streams than a processor follows by itself. */
export const prefetchNextLine = (code: Code, target: Word): void =>
  code.effect({ op: "prefetch", offset: LINE_BYTES, soon: true }, target);

/** Lays out areas one after another in a thread's scratch. */
export function areas<Name extends string>(
  start: number,
  sizes: Readonly<Record<Name, number>>,
): Record<Name | "end", number> {
  let end = start;
  const starts = Object.entries<number>(sizes).map(([name, bytes]) => {
    const at = end;
    // The gap takes a vector that runs over, and keeps areas of like size off each other's cache sets.
    end += roundUp(bytes, 128) + 384;
    return [name, at];
  });
  return { ...Object.fromEntries(starts), end };
}
