// A window forgets, so a long axis of windows can be cut into segments that are worked on apart, by lanes or by threads.
import type { Axis, Geometry } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";
import { alignUp } from "../schedule/block.js";
import type { Workload } from "./workload.js";

/** Segments are made until there are about this many rows and segments in all. */
const ENOUGH_ROWS = 256;
/** Rows that lie side by side are only read quickly in wide tiles. So a tall table gets more, while they stay long. */
const TALL_TABLE = { rows: 1024, shortestSegment: 1 << 12 };
const SHORTEST_SEGMENT = 1 << 10;
const LONGEST_SEGMENT = 1 << 16;
/** A segment is at least this many times as long as its halo. */
const OWN_SHARE = 4;

export interface Segmentation {
  readonly axes: readonly Axis[];
  /** The axis that counts the segments, if there is one. */
  readonly segments?: Axis;
  /** The positions that each segment owns, and how many before those it needs. */
  readonly length: number;
  readonly halo: number;
}

/** Whether to cut does not depend on the windows' lengths, so that a new length seldom compiles anything. */
export function cutIntoSegments({ axes, offsets }: Geometry, work: Workload): Segmentation {
  const scanned = axes.find(({ role }) => role === "scanned");
  const whole = { axes, length: scanned?.size ?? 1, halo: 0 };
  if (!scanned || work.accumulates || work.stages > 1 || scanned.size < 4 * SHORTEST_SEGMENT) return whole;
  const elements = sizeOf(axes.map(({ size }) => size));
  const tableRows = Math.min(TALL_TABLE.rows, elements / TALL_TABLE.shortestSegment);
  const enoughRows = Math.max(ENOUGH_ROWS, scanned === axes.at(-1) ? 0 : tableRows);
  if (elements / scanned.size >= enoughRows && scanned.size <= LONGEST_SEGMENT) return whole;

  const halo = work.spans.reduce((total, { length }) => total + offsets[length], 0);
  const wanted = Math.max(
    Math.min(elements / enoughRows, LONGEST_SEGMENT),
    SHORTEST_SEGMENT,
    OWN_SHARE * halo,
  );
  const count = Math.max(Math.floor(scanned.size / wanted), 1);
  const length = count > 1 ? offTheSets(scanned.size / count) : scanned.size;
  return segmented(axes, scanned, length, work.reduces ? "reduced" : "kept", count > 1 ? halo : 0);
}

/** A little more than `length`. An odd number of cache lines keeps segments off each other's cache sets. */
export const offTheSets = (length: number): number => alignUp(length, 32) + 16;

/** `role` is that of the axis that counts the segments. */
export function segmented(
  axes: readonly Axis[],
  scanned: Axis,
  length: number,
  role: Axis["role"],
  halo = 0,
): Required<Segmentation> {
  const segments: Axis = {
    size: Math.ceil(scanned.size / length),
    role,
    strides: scanned.strides.map((stride) => stride * length),
  };
  return {
    axes: axes.flatMap((axis) => (axis === scanned ? [segments, { ...scanned, size: length }] : axis)),
    segments,
    length,
    halo,
  };
}
