// What every `#tuning/…` import gives a page, to keep its download small. WebAssembly has no prefetches, and its vectors
// are too narrow to gain by reciprocals, so only skewed loops are missed.
import type { divideByInvariant as divide } from "./schedule/division.js";
import type { prefetcher as prefetch } from "./schedule/prefetch.js";
import type { skew as skewLoop } from "./schedule/skew.js";
import type { describeLookahead as describe } from "./tiling/lookahead.js";

export const skew: typeof skewLoop = () => false;
export const divideByInvariant: typeof divide = (vectors, a, b) => vectors.apply("div", a, b);
export const prefetcher: typeof prefetch = () => () => {};
export const describeLookahead: typeof describe = () => {};
