// The block of memory through which a launch talks to a kernel. It starts with four 32-bit control words. Then come
// the parameters, as doubles because JavaScript writes those fastest, and then whatever the tasks share.
import type { Access, Sweep } from "@opfuse/codegen/internal";
import { bytesPerElement } from "@opfuse/core/internal";

/** Byte offsets of the control words. */
export const CONTROL = {
  /** The next task that nobody has taken. */
  next: 0,
  /** Threads take tasks below this, which is how a launch is cut into slices. */
  limit: 4,
  /** The answer is known, or the launch has failed, so nobody should work or wait. */
  stop: 8,
  /** One more than the number of a gather's stream, if it met a bad index. */
  fault: 12,
} as const;

export const CACHE_LINE = 128;

/** See tiling.ts for what runs, lines and pieces are. */
export interface Counts {
  laneSize: number;
  strip: number;
  loops: number;
  lines: number;
  pieces: number;
  lineRuns: number;
  taskRuns: number;
  /** Runs from the start of one scan or reduction to the next. */
  scanRuns: number;
  reductionRuns: number;
  /** Tasks that share one reduction. */
  partials: number;
  /** Flags, 0 or 1. */
  scanIsCut: number;
  mayStop: number;
  streams: number;
  /** Where the shared areas are, from the start of the block. */
  turnsAt: number;
  arrivalsAt: number;
  carriesAt: number;
  partialsAt: number;
}

export const COUNTS = [
  "laneSize",
  "strip",
  "loops",
  "lines",
  "pieces",
  "lineRuns",
  "taskRuns",
  "scanRuns",
  "reductionRuns",
  "partials",
  "scanIsCut",
  "mayStop",
  "streams",
  "turnsAt",
  "arrivalsAt",
  "carriesAt",
  "partialsAt",
] as const satisfies (keyof Counts)[];

/** The unit of a stream's strides in the block: bytes, or 1 for an index. */
export const unitOf = (stream: Access): number =>
  stream.kind === "index" ? 1 : bytesPerElement(stream.dtype);

/** The numbers of the 8-byte slots. */
export class Slots {
  /** The sweep's streams, and one more that tells where a run starts along the lane axis. */
  readonly cursors: number;
  readonly #scalars = CACHE_LINE / 8 + COUNTS.length;
  readonly #streams: number;

  constructor(sweep: Sweep, scalars: number) {
    this.cursors = sweep.accesses.length + 1;
    this.#streams = this.#scalars + scalars;
  }

  count(name: keyof Counts): number {
    return CACHE_LINE / 8 + COUNTS.indexOf(name);
  }

  /** Holds the scalar's own bits, not a double. */
  scalar(index: number): number {
    return this.#scalars + index;
  }

  stream(index: number, field: "start" | "laneStride" | "lineSize" | "lineStride"): number {
    return this.#streams + 4 * index + ["start", "laneStride", "lineSize", "lineStride"].indexOf(field);
  }

  /** A loop's size, followed by each cursor's stride. Loop 0 is the innermost. */
  loop(level: number): number {
    return this.#streams + 4 * this.cursors + level * (1 + this.cursors);
  }
}
