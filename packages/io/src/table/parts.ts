// Cutting, picking from and joining the parts of a column.
import type { DType, TypedArray } from "@opfuse/core";
import { allocateArray, copyArray, elementReader, encodeHalf, isBig, isFloat } from "@opfuse/core/internal";
import { damaged } from "../errors.js";
import { inSlices, type Work, withoutPause } from "../pace.js";
import { NULL_CODE } from "./dictionary.js";
import type { Numbers, Part } from "./reader.js";

/** In a list of rows to pick, a null. */
export const GAP = -1;
/** A float64 holds every integer up to here. */
export const MAX_EXACT = 2 ** 53;

const COPIED_AT_ONCE = 2 ** 17;

export const rowsOf = (parts: readonly Part[]): number =>
  parts.reduce((rows, { data }) => rows + data.length, 0);

/** Removes the first rows from a queue. */
export function takeRows(queue: Part[], rows: number): Part[] {
  const taken: Part[] = [];
  for (let wanted = rows; wanted > 0; ) {
    const [part] = queue;
    const { data } = part;
    if (data.length <= wanted) queue.shift();
    else queue[0] = { ...part, data: data.subarray(wanted) } as Part;
    taken.push(data.length <= wanted ? part : ({ ...part, data: data.subarray(0, wanted) } as Part));
    wanted -= data.length;
  }
  return taken;
}

/** To float64 from any dtype, or back to integers that are known to be whole. */
export function convert(part: Numbers, dtype: DType): Numbers {
  if (part.dtype === dtype) return part;
  const { length } = part.data;
  const data = allocateArray(dtype, length);
  const read = elementReader(part.data, part.dtype);
  let { rounded } = part;
  for (let row = 0; row < length; row++) {
    const value = read(row);
    const near = Number(value);
    if (isBig(dtype)) data[row] = BigInt(value);
    else data[row] = near;
    rounded ||= typeof value === "bigint" && Math.abs(near) >= MAX_EXACT && BigInt(near) !== value;
  }
  return { dtype, data, rounded };
}

/** Elements as 32-bit words, so that one loop, which the engine knows well, moves most dtypes. */
const wordsOf = ({ buffer, byteOffset, byteLength }: TypedArray): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

function pickWords(target: Int32Array, source: Int32Array, rows: Int32Array, isPair: boolean): void {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    if (row === GAP) continue;
    if (!isPair) target[at] = source[row];
    else {
      target[2 * at] = source[2 * row];
      target[2 * at + 1] = source[2 * row + 1];
    }
  }
}

/** Sets `target` from `start` to `end` to the given rows of `source`. */
export function pickInto(
  target: TypedArray,
  source: TypedArray,
  rows: Int32Array,
  start: number,
  end: number,
): void {
  const width = target.BYTES_PER_ELEMENT;
  if (width >= 4)
    pickWords(wordsOf(target.subarray(start, end)), wordsOf(source), rows.subarray(start, end), width === 8);
  else for (let at = start; at < end; at++) if (rows[at] !== GAP) target[at] = source[rows[at]];
}

function countGaps(rows: Int32Array, entries: number): number {
  let gaps = 0;
  for (let at = 0; at < rows.length; at++) {
    if (rows[at] === GAP) gaps++;
    else if (rows[at] < 0 || rows[at] >= entries)
      throw damaged(`a row refers to entry ${rows[at]} of a dictionary of ${entries}`);
  }
  return gaps;
}

/** The given rows, of which some may be `GAP`. Integers with a gap become float64. */
export function pick(part: Part, rows: Int32Array): Part {
  const gaps = countGaps(rows, part.data.length);
  const data = allocateArray(part.dtype, rows.length);
  pickInto(data, part.data, rows, 0, rows.length);
  const picked = { ...part, data } as Part;
  if (gaps === 0) return picked;
  const wide = "dictionary" in picked || isFloat(picked.dtype) ? picked : convert(picked, "float64");
  const nan = wide.dtype === "float16" ? encodeHalf(Number.NaN, "float16") : Number.NaN;
  const missing = "dictionary" in wide ? NULL_CODE : nan;
  for (let at = 0; at < rows.length; at++) if (rows[at] === GAP) wide.data[at] = missing;
  return wide;
}

/** One part is not copied, if it has the dtype. */
export function* join(parts: readonly Numbers[], dtype: DType): Work<Numbers> {
  if (parts.length === 1 && parts[0].dtype === dtype) return parts[0];
  const data = allocateArray(dtype, rowsOf(parts));
  let [at, rounded] = [0, false];
  for (const part of parts) {
    const copy = (start: number, end: number): void => {
      const slice = convert({ ...part, data: part.data.subarray(start, end) }, dtype);
      copyArray(data.subarray(at + start), slice.data);
      rounded ||= slice.rounded === true;
    };
    yield* inSlices(part.data.length, copy, COPIED_AT_ONCE);
    at += part.data.length;
  }
  return { dtype, data, rounded };
}

/** Parts of one kind as one, in float64 if their dtypes differ. */
export function concatenate(parts: readonly Part[]): Part {
  const dtype = parts.every((part) => part.dtype === parts[0].dtype) ? parts[0].dtype : "float64";
  return { ...parts[0], ...withoutPause(join(parts, dtype)) } as Part;
}
