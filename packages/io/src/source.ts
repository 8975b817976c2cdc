// Bytes by position, so that one tensor comes out of a large file without reading the rest.
import { type DType, OpfuseError, type Shape } from "@opfuse/core";
import { allocateArray, bytesPerElement, checkShape, HostTensor, show, sizeOf } from "@opfuse/core/internal";

export interface Source {
  readonly size: number;
  /** Fills `target` from `offset`. The caller keeps within `size`. */
  fill(target: Uint8Array, offset: number): Promise<void>;
  close?(): Promise<void>;
}

export const damaged = (problem: string, cause?: unknown): OpfuseError =>
  new OpfuseError("FORMAT", `${problem}. Check that the file is whole, and in this format.`, { cause });

export const bytesSource = (bytes: Uint8Array): Source => ({
  size: bytes.length,
  fill: async (target, offset) => target.set(bytes.subarray(offset, offset + target.length)),
});

export const blobSource = (blob: Blob): Source => ({
  size: blob.size,
  async fill(target, offset) {
    try {
      target.set(new Uint8Array(await blob.slice(offset, offset + target.length).arrayBuffer()));
    } catch (cause) {
      throw new OpfuseError("CONFIG", "it can no longer be read. If it has changed, choose it again.", {
        cause,
      });
    }
  },
});

/** A length that a file states is checked against the file's own before anything is allocated. */
export async function readBytes(source: Source, offset: number, length: number): Promise<Uint8Array> {
  if (offset + length > source.size)
    throw damaged(`it ends after ${source.size} bytes, where at least ${offset + length} are needed`);
  const bytes = allocateArray("uint8", length);
  await source.fill(bytes, offset);
  return bytes;
}

const CHUNK_BYTES = 2 ** 24;

/** A tensor's storage in pieces: Node 20 cannot view more than 4 GiB as one Uint8Array. */
export function* chunksOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Generator<Uint8Array> {
  for (let at = 0; at < byteLength; at += CHUNK_BYTES)
    yield new Uint8Array(buffer, byteOffset + at, Math.min(CHUNK_BYTES, byteLength - at));
}

/** A row-major tensor that a file claims to hold between two offsets. */
export interface Extent {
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
