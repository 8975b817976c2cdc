// Elements as keys, whose order as unsigned integers is the one wanted. Tied elements have one key.
import { isFloatType, machineTypeOf } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import { bytesPerElement } from "@opfuse/core/internal";
import { type Code, elementBytes, type Machine, type VectorType, type Word } from "../../schedule/code.js";
import type { Side } from "../../schedule/copies.js";
import type { Vector, Vectors } from "../../schedule/vectors.js";
import { type Extent, move, packedSide } from "../phases/move.js";
import { perVariant, procedure } from "../phases/procedure.js";
import { greatestKey, type KeyType, LANES, prefetchAhead, shifted, vectorsOf } from "./lanes.js";

export interface Order {
  readonly dtype: DType;
  readonly descending: boolean;
  /** Puts NaN last when descending too. */
  readonly endsWithNaN?: boolean;
}

export const nameOf = ({ dtype, descending, endsWithNaN }: Order): string =>
  `${dtype}${descending ? `_descending${endsWithNaN ? "_then_nan" : ""}` : ""}`;

export const startsWithNaN = ({ descending, endsWithNaN }: Order): boolean => descending && !endsWithNaN;

export const keyTypeOf = ({ dtype }: Order): KeyType => (bytesPerElement(dtype) === 8 ? "u64" : "u32");
export const elementTypeOf = ({ dtype }: Order): VectorType => machineTypeOf(dtype) as VectorType;

const signBit = (type: KeyType): bigint => greatestKey(type) / 2n + 1n;

/** The bits in which a key differs from an element that is not a negative float. */
function flippedBits(order: Order): bigint {
  const type = keyTypeOf(order);
  return (elementTypeOf(order) === type ? 0n : signBit(type)) ^ (order.descending ? greatestKey(type) : 0n);
}

/** Flips all but the sign of each negative float, whose bits count the wrong way. It is its own inverse. */
function straightened(v: Vectors, bits: Vector, type: KeyType): Vector {
  const signed = v.bitcast(bits, type === "u64" ? "i64" : "i32");
  const signs = v.bitcast(shifted(v, signed, "shr", 8 * elementBytes(type) - 1), type);
  return v.bitwise("xor", bits, shifted(v, signs, "shr", 1));
}

/** `changes` collects the bits that a key cannot give back: the sign of a -0. */
export function encode(v: Vectors, order: Order, elements: Vector, changes?: Vector): Vector {
  const [from, type] = [elementTypeOf(order), keyTypeOf(order)];
  const flipped = (bits: Vector): Vector => v.bitwise("xor", bits, v.constant(type, flippedBits(order)));
  if (!isFloatType(from)) return flipped(v.bitcast(elements, type));
  const bits = v.bitcast(v.apply("add", elements, v.constant(from, 0)), type);
  if (changes) v.assign(changes, v.bitwise("or", changes, v.bitwise("xor", bits, v.bitcast(elements, type))));
  const ofNaN = v.constant(type, startsWithNaN(order) ? 0 : greatestKey(type));
  return v.select(v.compare("eq", elements, elements), flipped(straightened(v, bits, type)), ofNaN);
}

export function flagNegativeZero(v: Vectors, changes: Vector, flag: Word): void {
  const signed = changes[0].type === "u64" ? "i64" : "i32";
  const isSet = v.compare("lt", v.bitcast(changes, signed), v.constant(signed, 0));
  v.code.when(v.any(isSet), () => v.code.effect({ op: "atomicStore" }, flag, 1));
}

export function decoded(v: Vectors, order: Order, keys: Vector): Vector {
  const [type, to] = [keyTypeOf(order), elementTypeOf(order)];
  const bits = v.bitwise("xor", keys, v.constant(type, flippedBits(order)));
  return v.bitcast(isFloatType(to) ? straightened(v, bits, type) : bits, to);
}

/** Turns keys back into elements in place, a whole vector at a time. */
export function decode(code: Code, machine: Machine, order: Order, keys: Word, count: Word): void {
  const [v, type] = [vectorsOf(code, machine), keyTypeOf(order)];
  code.count(count, LANES, (first) => {
    const address = code.at(keys, first, elementBytes(type));
    v.store("store", decoded(v, order, v.load(type, address)), address);
  });
}

const PARAMETERS = ["keys", "pitch", "from", "lane", "across", "length", "lines", "sawNegativeZero"] as const;

const reader = perVariant((machine, order: Order) =>
  procedure(`read_${nameOf(order)}`, PARAMETERS, (code, args) => {
    const { keys, pitch, from, lane, across, length, lines } = args;
    const [v, type] = [vectorsOf(code, machine), keyTypeOf(order)];
    const unit = elementBytes(type);
    const packed = packedSide(code, keys, unit, pitch);
    const isShort = code.lt(length, LANES);
    const whole = code.and(code.add(code.mul(lines, pitch), LANES - 1), -LANES);
    // Short lines are encoded as one, so what lies between them must not look like a -0.
    code.when(isShort, () =>
      code.count(whole, LANES, (first) => v.store("store", v.constant(type, 0), code.at(keys, first, unit))),
    );
    code.when(code.or(isShort, code.word("ne", lane, unit)), () => {
      move(code, machine, unit, packed, { address: from, lane, across }, args);
      code.assign(from, keys);
      code.assign(across, packed.across);
    });
    code.assign(length, code.choose(isShort, whole, length));

    const changes = v.variable(v.constant(type, 0));
    const lastAt = code.mul(code.sub(length, LANES), unit);
    code.count(code.choose(isShort, 1, lines), 1, (line) => {
      const [source, target] = [code.at(from, line, across), code.at(keys, line, packed.across)];
      const keysAt = (at: Word): Vector =>
        encode(v, order, v.load(elementTypeOf(order), code.add(source, at)), changes);
      // It overlaps the vector before, which may be encoded in place.
      const last = keysAt(lastAt);
      code.count(lastAt, LANES * unit, (at) => {
        prefetchAhead(code, code.add(source, at), unit);
        v.store("store", keysAt(at), code.add(target, at));
      });
      v.store("store", last, code.add(target, lastAt));
    });
    flagNegativeZero(v, changes, args.sawNegativeZero);
  }),
);

export interface Reading extends Extent {
  /** Where the keys go, with lines `pitch` apart. If they are shorter than a vector, one more may be written. */
  readonly keys: Word;
  readonly pitch: Word;
  /** The address of a flag to set. */
  readonly sawNegativeZero: Word;
}

export function readKeys(code: Code, machine: Machine, order: Order, from: Side, reading: Reading): void {
  const { keys, pitch, length, lines, sawNegativeZero } = reading;
  const { address, lane, across } = from;
  reader(machine, order)(code, { keys, pitch, length, lines, sawNegativeZero, from: address, lane, across });
}
