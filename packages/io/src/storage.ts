// A tensor's storage as the bytes of a file, in both directions.
import type { DType, Shape } from "@opfuse/core";
import { allocateArray, bytesPerElement, checkShape, HostTensor, show, sizeOf } from "@opfuse/core/internal";
import { damaged } from "./errors.js";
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

export async function readExtent(
  source: Source,
  { dtype, shape, start, end, bigEndian }: Extent,
  onProgress?: (fraction: number) => void,
): Promise<HostTensor> {
  const width = bytesPerElement(dtype);
  const needed = sizeOf(shape) * width;
  if (needed !== end - start)
    throw damaged(`${dtype} of shape ${show(shape)} takes ${needed} bytes, but ${end - start} are there`);
  const data = allocateArray(dtype, sizeOf(checkShape("the tensor", shape)));
  for (const chunk of chunksOf(data)) {
    await source.fill(chunk, start + chunk.byteOffset);
    if (bigEndian) swapBytes(chunk, width);
    if (dtype === "bool") for (let index = 0; index < chunk.length; index++) chunk[index] &&= 1;
    onProgress?.((chunk.byteOffset + chunk.length) / needed);
  }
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
