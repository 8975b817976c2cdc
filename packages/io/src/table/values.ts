// What the stored values of Parquet and Arrow mean. The two differ only in where the bytes lie.
import type { DType, TypedArray } from "@opfuse/core";
import { allocateArray, bytesPerElement, copyArray, viewAs } from "@opfuse/core/internal";
import { bytesOf, UTF8 } from "../bytes.js";
import { damaged } from "../errors.js";
import type { Allocate } from "./allocate.js";
import { Dictionary, type Spelling } from "./dictionary.js";
import { MAX_EXACT } from "./parts.js";
import type { Part } from "./reader.js";
import type { Field } from "./table.js";

export type VisitCell = (row: number, bytes: Uint8Array, start: number, end: number) => void;

/** The bytes of some values. */
export interface Cells {
  readonly count: number;
  /** Present if they have one width, and lie end to end. */
  readonly packed?: Uint8Array;
  forEach(visit: VisitCell): void;
}

/** Without `allocate`, numbers that are stored in their own dtype keep their memory. */
export type Decode = (cells: Cells, allocate?: Allocate) => Part;

export interface ValueType {
  readonly kind: Field["kind"];
  readonly dtype: DType;
  /** Each pass over a column takes its own, which gathers that pass's labels. */
  decoder(): Decode;
}

export function packedCells(bytes: Uint8Array, width: number, count: number): Cells {
  if (!(width > 0 && count * width <= bytes.length))
    throw damaged(`${count} values of ${width} bytes do not fit in ${bytes.length}`);
  return {
    count,
    packed: bytes.subarray(0, count * width),
    forEach(visit) {
      for (let row = 0; row < count; row++) visit(row, bytes, row * width, (row + 1) * width);
    },
  };
}

/** Bits from `first` on, the lowest of each byte first, as a byte each. */
export function bitCells(bits: Uint8Array, first: number, count: number): Cells {
  if (first + count > 8 * bits.length) throw damaged(`${count} bits do not fit in ${bits.length} bytes`);
  const bytes = allocateArray("uint8", count);
  for (let row = 0, at = first; row < count; row++, at++) bytes[row] = (bits[at >>> 3] >> (at & 7)) & 1;
  return packedCells(bytes, 1, count);
}

/** The same memory, if it is aligned. */
export function elementsOf<D extends DType>(bytes: Uint8Array, dtype: D): TypedArray<D> {
  const width = bytesPerElement(dtype);
  const { buffer, byteOffset } = bytes.byteOffset % width === 0 ? bytes : new Uint8Array(bytes);
  return viewAs(dtype, buffer, byteOffset, Math.floor(bytes.length / width));
}

/** `stored` is a wider integer that holds them. */
export const numbers = (dtype: DType, stored = dtype): ValueType => ({
  kind: "number",
  dtype,
  decoder:
    () =>
    ({ count, packed }, allocate) => {
      if (packed?.length !== count * bytesPerElement(stored)) throw damaged(`its values are not ${stored}`);
      if (stored === dtype && !allocate) return { dtype, data: elementsOf(packed, dtype) };
      const data = (allocate ?? allocateArray)(dtype, count);
      if (stored === dtype) bytesOf(data).set(packed);
      else copyArray(data, elementsOf(packed, stored));
      return { dtype, data };
    },
});

/** Past this, a power of ten is no longer exact. */
const MAX_EXACT_SCALE = 22;
/** Twice what the widest decimal of Arrow takes. */
const MAX_DECIMAL_BYTES = 64;

/** Integers in two's complement that count units of 10^-scale, each as the nearest float64. */
export function decimals(scale: number, order: "little" | "big"): ValueType {
  const power = scale >= 0 && scale <= MAX_EXACT_SCALE ? Number(`1e${scale}`) : undefined;
  const step = order === "big" ? 1 : -1;
  function decode(cells: Cells, allocate: Allocate = allocateArray): Part {
    const data = allocate("float64", cells.count);
    let rounded = false;
    cells.forEach((row, bytes, start, end) => {
      if (end - start > MAX_DECIMAL_BYTES) throw damaged(`a decimal claims ${end - start} bytes`);
      const [top, stop] = step > 0 ? [start, end] : [end - 1, start - 1];
      const sign = end > start && bytes[top] >= 0x80 ? -1 : 0;
      let near = sign;
      for (let at = top; at !== stop; at += step) near = near * 256 + bytes[at];
      if (power !== undefined && Math.abs(near) < MAX_EXACT / 2) data[row] = near / power;
      else {
        let exact = BigInt(sign);
        for (let at = top; at !== stop; at += step) exact = exact * 256n + BigInt(bytes[at]);
        data[row] = Number(`${exact}e${-scale}`);
        rounded ||= scale === 0 && BigInt(data[row]) !== exact;
      }
    });
    return { dtype: "float64", data, rounded };
  }
  return { kind: "number", dtype: "float64", decoder: () => decode };
}

export const labels = (kind: "text" | "date", spelling: Spelling): ValueType => ({
  kind,
  dtype: "int32",
  decoder() {
    const dictionary = new Dictionary(spelling);
    return (cells, allocate = allocateArray) => {
      const data = allocate("int32", cells.count);
      if (spelling.ticks && cells.packed) dictionary.codesOfTicks(cells.packed, data);
      else
        cells.forEach((row, bytes, start, end) => {
          data[row] = dictionary.codeOf(bytes, start, end);
        });
      return { dtype: "int32", data, dictionary };
    };
  },
});

export const text = (): ValueType =>
  labels("text", { spell: (bytes) => UTF8.decode(bytes), spellAscii: (ascii) => ascii });
