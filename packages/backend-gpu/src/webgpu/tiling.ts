// How a sweep's positions are dealt out to threads.
//
// A team of neighbouring threads walks one stretch of one line. The size of a team and the length of its stretch
// are run-time numbers, and between them they cover every shape:
//   many rows       a workgroup for each row, or several teams to a workgroup where rows are short
//   skinny rows     a thread for each row
//   a leading axis  a thread for each column, so that neighbours read neighbouring addresses
//   too few lines   each is cut into stretches, which later passes join
import type { Role } from "@opfuse/codegen/internal";
import { sizeOf } from "@opfuse/core/internal";

/** Every device allows this many threads in a workgroup, even in WebGPU's compatibility mode. */
export const WORKGROUP = 128;
/** How many elements a thread takes at a time: a quad, or more if its team has scan totals to share after each run. */
export const QUAD = 4;
export const RUN = 8;

/** Enough to fill a large GPU. */
const THREADS_WANTED = 2 ** 17;
/** Below this many elements a thread, another pass costs more than the threads gain. */
const MIN_QUOTA = 32;
/** Bounds the rounding error of a thread's own sum, and its loops, which llvmpipe ends after 65,535 turns. */
const MAX_QUOTA = 1024;
/** Cutting a line costs a fold more passes, so it waits until the line is this many quotas long. */
const PATIENCE = 4;
/** This many neighbouring threads share a memory transaction. */
const COALESCED = 32;

export interface Extent {
  readonly size: number;
  readonly role: Role;
}

export interface Tiling {
  /** The axis that teams walk along, and the length of a stretch. */
  readonly line: number;
  readonly span: number;
  /** Threads in a team: a power of two. */
  readonly members: number;
  /** A team that reduces short lines takes several in turn, evenly spaced along this axis. Otherwise -1. */
  readonly rows: number;
  readonly turns: number;
  /** How many teams there are along each axis. */
  readonly counts: readonly number[];
}

export interface TilingLimits {
  /** Whether the folds' states fit in workgroup memory. */
  readonly canShare: boolean;
  /** How many positions along an axis one binding is sure to hold; Infinity if all operands fit whole. */
  reach(axis: number): number;
}

const powerOfTwoFrom = (n: number): number => 2 ** Math.ceil(Math.log2(Math.max(n, 1)));

/** `axes` are in memory order, outermost first. */
export function tile(axes: readonly Extent[], { canShare, reach }: TilingLimits): Tiling {
  const sizes = axes.map(({ size }) => size);
  const roles = axes.map(({ role }) => role);
  const line = [roles.indexOf("scanned"), roles.lastIndexOf("reduced"), axes.length - 1].find(
    (axis) => axis >= 0,
  ) as number;
  const { size: length, role } = axes[line];

  const inner = sizeOf(sizes.slice(line + 1));
  const isSerial = role !== "kept" && (!canShare || inner >= COALESCED || length <= MIN_QUOTA);
  const widest = Math.min(powerOfTwoFrom(length / RUN), WORKGROUP / powerOfTwoFrom(inner));
  const members = isSerial || reach(line) < widest * RUN ? 1 : widest;

  const fair = Math.min(Math.max(powerOfTwoFrom(sizeOf(sizes) / THREADS_WANTED), MIN_QUOTA), MAX_QUOTA);
  const quota = members * (role === "kept" ? RUN : fair);
  const uncut = role === "kept" ? quota : Math.min(quota * PATIENCE, members * MAX_QUOTA);
  // Both bounds are powers of two, so only the last stretch of a line can end partway through a team.
  const span =
    length <= Math.min(uncut, reach(line)) ? length : Math.min(quota, powerOfTwoFrom(reach(line) + 1) / 2);

  const others = [...axes.keys()].filter((axis) => axis !== line && roles[axis] === "reduced");
  const [rows = -1] =
    span === length && reach(line) === Infinity ? others.sort((a, b) => sizes[b] - sizes[a]) : [];
  const turns = rows < 0 ? 1 : Math.min(Math.ceil(quota / length), sizes[rows]);
  const counts = sizes.map((size, axis) =>
    Math.ceil(size / (axis === line ? span : axis === rows ? turns : 1)),
  );
  return { line, span, members, rows, turns, counts };
}
