// A stable merge sort that can pause, which the built-in one cannot.
import { allocateArray } from "@opfuse/core/internal";
import { inSlices, type Work } from "../pace.js";

export type Precedes = (a: number, b: number) => boolean;

const STEPS = 2 ** 13;

/** Whether no item precedes the one before it. */
export function* isSorted(items: Int32Array, precedes: Precedes): Work<boolean> {
  for (let start = 1; start < items.length; start += STEPS) {
    for (let at = start, end = Math.min(start + STEPS, items.length); at < end; at++)
      if (precedes(items[at], items[at - 1])) return false;
    yield;
  }
  return true;
}

/** Uses `items` up. */
export function* sorted(items: Int32Array, precedes: Precedes): Work<Int32Array> {
  if (yield* isSorted(items, precedes)) return items;
  const { length } = items;
  let from = items;
  let to: Int32Array = allocateArray("int32", length);
  for (let run = 1; run < length; run *= 2) {
    let [left, middle, right, end] = [0, 0, 0, 0];
    // Runs that do not interleave, as in a file that is newest first, are copied without a comparison each.
    let side = 0;
    const merge = (start: number, stop: number): void => {
      for (let at = start; at < stop; at++) {
        if (at === end) {
          left = at;
          middle = right = Math.min(at + run, length);
          end = Math.min(middle + run, length);
          side = 0;
          if (run > 2 && right < end) {
            if (precedes(from[end - 1], from[left])) side = 1;
            else if (!precedes(from[right], from[middle - 1])) side = -1;
          }
        }
        const takesRight =
          left === middle || (right < end && (side === 0 ? precedes(from[right], from[left]) : side > 0));
        to[at] = takesRight ? from[right++] : from[left++];
      }
    };
    yield* inSlices(length, merge, STEPS);
    [from, to] = [to, from];
  }
  return from;
}
