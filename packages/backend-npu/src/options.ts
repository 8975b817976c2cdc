import { anInteger, checkOptions } from "@opfuse/core/internal";

export interface NpuOptions {
  /** Which card. The default is 0. */
  device?: number;
  /**
   * The elements that a vector core takes at a time in a fused kernel. It is rounded up to a multiple of 64, and
   * never exceeds the default: as many as the on-chip buffer holds.
   */
  tile?: number;
}

const MAX_INT32 = 2 ** 31 - 1;

export function checkNpuOptions(options: unknown): void {
  checkOptions("npu", options, { device: anInteger(0, MAX_INT32), tile: anInteger(1, MAX_INT32) });
}
