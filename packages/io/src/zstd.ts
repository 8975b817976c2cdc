import { allocateArray } from "@opfuse/core/internal";
import { decompressZstd } from "hyparquet-compressors";

/** Given its output, the decoder takes no more memory than that, whatever the data claims. */
export function expandZstd(bytes: Uint8Array, length: number): Uint8Array {
  const output = allocateArray("uint8", length);
  // fzstd 0.1 tests `output == 1`, which would spell every byte as text.
  decompressZstd(bytes, Object.assign(output.subarray(), { [Symbol.toPrimitive]: () => 0 }));
  return output;
}
