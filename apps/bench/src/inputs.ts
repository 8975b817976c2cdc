// The input data. Each element is a function of its position, so a sample needs no pass over the rest.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { allocateArray, elementWriter, sizeOf } from "@opfuse/core/internal";
import type { TypedArray } from "opfuse";
import type { InputName, Variant } from "./workloads.js";

const RANGES: Readonly<Record<InputName, { low: number; span: number; seed: number }>> = {
  a: { low: -2, span: 4, seed: 0x10000000 },
  p: { low: 0, span: 1, seed: 0x50000000 },
  q: { low: 0.001, span: 1, seed: 0x90000000 },
};

/** A multiply-and-shift hash of a counter, as a 24-bit fraction. */
function uniform(counter: number): number {
  let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 8) / 2 ** 24;
}

/** `count` elements of an input, taken from the row-major positions that `positionOf` gives. */
export function inputElements(
  name: InputName,
  { shape, dtype, rising }: Variant,
  count: number = sizeOf(shape),
  positionOf = (index: number): number => index,
): TypedArray {
  const { low, span, seed } = RANGES[name];
  const [, columns] = shape;
  const rises = rising && name === "a";
  const data = allocateArray(dtype, count);
  const write = elementWriter(data, dtype);
  for (let index = 0; index < count; index++) {
    const position = positionOf(index);
    write(index, low + span * (rises ? (position % columns) / columns : uniform((seed + position) | 0)));
  }
  return data;
}

const CHUNK = 2 ** 20;

/** The path of an input's raw bytes, which are written on first use. Every contender reads the same file. */
export function inputFile(folder: string, name: InputName, variant: Variant): string {
  const size = sizeOf(variant.shape);
  const path = join(folder, `${name}-${variant.dtype}-${size}${variant.rising ? "-rising" : ""}`);
  if (existsSync(path)) return path;
  for (let start = 0; start < size; start += CHUNK) {
    const { buffer } = inputElements(name, variant, Math.min(CHUNK, size - start), (index) => start + index);
    appendFileSync(path, new Uint8Array(buffer));
  }
  return path;
}
