import type { TypedArray } from "@opfuse/core";
import { checkStillWhole, nextTurn } from "@opfuse/core/internal";

const SLICE_BYTES = 1 << 24;

/** Copies to or from `data` a slice at a time, letting the event loop turn in between. */
export function transferInSlices(
  data: TypedArray,
  copy: (at: number, bytes: number) => void,
): void | Promise<void> {
  const { length, byteLength } = data;
  if (byteLength <= SLICE_BYTES) return copy(0, byteLength);
  return (async () => {
    for (let at = 0; at < byteLength; at += SLICE_BYTES) {
      if (at > 0) await nextTurn();
      checkStillWhole(data, length);
      copy(at, Math.min(SLICE_BYTES, byteLength - at));
    }
  })();
}
