// A tensor's storage as the bytes of a file, in both directions.
import type { DType, Shape, TypedArray } from "@opfuse/core";
import { allocateArray, bytesPerElement, checkShape, HostTensor, show, sizeOf } from "@opfuse/core/internal";
import { damaged } from "./errors.js";
import type { ReadOptions } from "./options.js";
import type { Source } from "./source.js";

const CHUNK_BYTES = 2 ** 24;

/** A tensor's storage in pieces: Node 20 cannot view more than 4 GiB as one Uint8Array. */
export function* chunksOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Generator<Uint8Array> {
  for (let at = 0; at < byteLength; at += CHUNK_BYTES)
    yield new Uint8Array(buffer, byteOffset + at, Math.min(CHUNK_BYTES, byteLength - at));
}

/** A row-major tensor that a file claims to hold between two offsets. */
interface Extent {
  readonly dtype: DType;
  readonly shape: Shape;
  readonly start: number;
  readonly end: number;
  readonly bigEndian?: boolean;
}

export function checkExtent({ dtype, shape, start, end }: Extent): void {
  const needed = sizeOf(shape) * bytesPerElement(dtype);
  if (needed !== end - start)
    throw damaged(`${dtype} of shape ${show(shape)} takes ${needed} bytes, but ${end - start} are there`);
}

export async function fillElements(
  source: Source,
  { dtype, bigEndian }: Pick<Extent, "dtype" | "bigEndian">,
  data: TypedArray,
  offset: number,
  { onProgress, signal }: ReadOptions = {},
): Promise<void> {
  let filled = 0;
  for (const chunk of chunksOf(data)) {
    signal?.throwIfAborted();
    await source.fill(chunk, offset + filled);
    if (bigEndian) swapBytes(chunk, data.BYTES_PER_ELEMENT);
    if (dtype === "bool") for (let index = 0; index < chunk.length; index++) chunk[index] &&= 1;
    filled += chunk.length;
    onProgress?.(filled / data.byteLength);
  }
}

export async function readExtent(source: Source, extent: Extent, options: ReadOptions): Promise<HostTensor> {
  const { dtype, shape, start } = extent;
  checkExtent(extent);
  const data = allocateArray(dtype, sizeOf(checkShape("the tensor", shape)));
  await fillElements(source, extent, data, start, options);
  return new HostTensor(dtype, [...shape], data);
}

function swapBytes(bytes: Uint8Array, width: number): void {
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}
