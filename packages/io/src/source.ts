// Bytes by position, so that one tensor comes out of a large file without reading the rest.
import { OpfuseError } from "@opfuse/core";
import { allocateArray } from "@opfuse/core/internal";
import { damaged } from "./errors.js";

export interface Source {
  readonly size: number;
  /** Fills `target` from `offset`. The caller keeps within `size`. */
  fill(target: Uint8Array, offset: number): Promise<void>;
  close?(): Promise<void>;
}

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
