// What every `#tuning/…` import gives a page, to keep its download small. WebAssembly has no prefetches or streaming
// stores, and its vectors are too narrow to gain by reciprocals. So only skewed loops, overlapping vectors, wide bands,
// skipped picks, turned rows and spaced lanes are missed.
import type * as Backward from "./schedule/backward.js";
import type * as Bounce from "./schedule/bounce.js";
import { transpose } from "./schedule/copies.js";
import type * as Division from "./schedule/division.js";
import type * as Drain from "./schedule/drain.js";
import type * as Extremes from "./schedule/extremes.js";
import type * as GatherAhead from "./schedule/gather-ahead.js";
import type * as Overlap from "./schedule/overlap.js";
import type * as Prefetch from "./schedule/prefetch.js";
import type * as Skew from "./schedule/skew.js";
import type * as Spaced from "./schedule/spaced.js";
import type * as Squares from "./schedule/squares.js";
import type * as StreamedCopy from "./schedule/streamed-copy.js";
import type * as Avx2 from "./tiling/avx2.js";
import type * as BackwardLayouts from "./tiling/backward.js";
import type * as Bands from "./tiling/bands.js";
import type * as Drains from "./tiling/drains.js";
import type * as Lookahead from "./tiling/lookahead.js";
import type * as Overlaps from "./tiling/overlaps.js";
import type * as Picks from "./tiling/picks.js";
import type * as SpacedLayouts from "./tiling/spaced.js";
import type * as Streaming from "./tiling/streaming.js";

export const isBounced: typeof Bounce.isBounced = () => 0;
export const splitsLines: typeof Bounce.splitsLines = () => 0;
export const bounce: typeof Bounce.bounce = () => {};
export const writeTransposed: typeof Bounce.writeTransposed = (_output, _machine, [target], _size, layOut) =>
  layOut(target);
export const copyStretch: typeof StreamedCopy.copyStretch = (code, _, plain, args) =>
  code.call(plain, ...args);
export const inSquares: typeof Squares.inSquares = () => false;
export const AVX2_CYCLES: Partial<typeof Avx2.AVX2_CYCLES> = {};
/** WebAssembly's vectors are single pieces. */
export const transposeSquares: typeof Squares.transposeSquares = (code, machine, unit, how, sides, size) =>
  transpose(code, machine, unit, how === "load" ? "pieces" : "vectors", sides, size);
export const streamsOutputs: typeof Streaming.streamsOutputs = () => false;
export const bouncesAvoidably: typeof Streaming.bouncesAvoidably = () => false;
export const drainedOutputs: typeof Drains.drainedOutputs = () => [];
export const drainingTime: typeof Drains.drainingTime = () => 0;
export const startDrain: typeof Drain.startDrain = () => undefined;
export const skew: typeof Skew.skew = () => false;
export const mapOutputOf: typeof Overlap.mapOutputOf = () => undefined;
export const overlaps: typeof Overlaps.overlaps = () => false;
export const picksSlowly: typeof Picks.picksSlowly = () => false;
export const seldomPicks: typeof Picks.seldomPicks = () => false;
export const goesBackward: typeof BackwardLayouts.goesBackward = () => false;
export const forwards: typeof Backward.forwards = (_operand, _needs, _how, _width, move) => move;
export const inSpacedLanes: typeof Spaced.inSpacedLanes = () => [];
export const spacingsOf: typeof SpacedLayouts.spacingsOf = () => [];
export const spacedTime: typeof SpacedLayouts.spacedTime = () => undefined;
export const widenBands: typeof Bands.widenBands = (_, layout) => layout;
export const overlap: typeof Overlap.overlap = () => {};
export const divideByInvariant: typeof Division.divideByInvariant = (vectors, a, b) =>
  vectors.apply("div", a, b);
export const combineExtremes: typeof Extremes.combineExtremes = () => undefined;
export const prefetcher: typeof Prefetch.prefetcher = () => () => {};
export const prefetchGathered: typeof GatherAhead.prefetchGathered = () => {};
export const prefetchEnds: typeof Prefetch.prefetchEnds = () => {};
export const describeLookahead: typeof Lookahead.describeLookahead = () => {};
