// What every `#tuning/…` import gives a page, to keep its download small. WebAssembly has no prefetches, and its vectors
// are too narrow to gain by reciprocals, so only skewed loops and overlapped vectors are missed.
import type { divideByInvariant as divide } from "./schedule/division.js";
import type { mapOutputOf as mapOutput, overlap as overlapVectors } from "./schedule/overlap.js";
import type { prefetcher as prefetch } from "./schedule/prefetch.js";
import type { skew as skewLoop } from "./schedule/skew.js";
import type { describeLookahead as describe } from "./tiling/lookahead.js";
import type { overlaps as overlapsRows } from "./tiling/overlaps.js";

export const skew: typeof skewLoop = () => false;
export const mapOutputOf: typeof mapOutput = () => undefined;
export const overlaps: typeof overlapsRows = () => false;
export const overlap: typeof overlapVectors = () => {};
export const divideByInvariant: typeof divide = (vectors, a, b) => vectors.apply("div", a, b);
export const prefetcher: typeof prefetch = () => () => {};
export const describeLookahead: typeof describe = () => {};
