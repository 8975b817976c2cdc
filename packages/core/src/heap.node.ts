import { getHeapStatistics } from "node:v8";

/** The size of JavaScript's heap. Filling it ends the process, with no error to catch. */
export const heapBytes = (): number => getHeapStatistics().heap_size_limit;
