// A sweep's axes, and where each of its accesses lies along them.
import type { Access, Geometry, Stage, StagedSweep } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { bytesPerElement } from "@opfuse/core/internal";
import type { Extent } from "./tiling.js";

export type MemoryAccess = Exclude<Access, { kind: "index" }>;

export const inMemory = (access: Access): access is MemoryAccess => access.kind !== "index";

export const reduces = ({ reductions, reducedStores }: Stage): boolean =>
  reductions.length + reducedStores.length > 0;

export interface Space {
  readonly axes: readonly Extent[];
  /** By each access's key. */
  readonly layouts: ReadonlyMap<string, Layout>;
}

/** The lowest and highest offset that `counts[n]` steps of each `strides[n]` reach. */
export function rangeOf({ offset, strides }: Layout, counts: readonly number[]): [number, number] {
  const moves = strides.map((stride, axis) => stride * (counts[axis] - 1));
  return [Math.min, Math.max].map((pick) => moves.reduce((at, move) => at + pick(move, 0), offset)) as [
    number,
    number,
  ];
}

/** The longest step, in bytes, that any access takes along an axis. */
export function pitchOf({ layouts }: Space, accesses: readonly Access[], axis: number): number {
  const pitches = accesses
    .filter(inMemory)
    .map(({ key, dtype }) => Math.abs((layouts.get(key) as Layout).strides[axis]) * bytesPerElement(dtype));
  return Math.max(0, ...pitches);
}

/** The same space with only the axes listed, in that order. */
export function withAxes({ axes, layouts }: Space, order: readonly number[]): Space {
  const pick = <T>(items: readonly T[]): T[] => order.map((axis) => items[axis]);
  return {
    axes: pick(axes),
    layouts: new Map(
      [...layouts].map(([key, { offset, strides }]) => [key, { offset, strides: pick(strides) }]),
    ),
  };
}

/** Axes are put in memory order, so that a transposed tensor is still read along its rows. */
export function spaceOf({ accesses, stages }: StagedSweep, { axes, offsets }: Geometry): Space {
  // Geometry drops axes of size 1, but a reduction needs one to run along.
  const lacksRow = stages.some(reduces) && axes.every(({ role }) => role === "kept");
  const all = lacksRow
    ? [...axes, { size: 1, role: "reduced" as const, strides: offsets.map(() => 0) }]
    : axes;
  const layouts = new Map(
    accesses.map(({ key }, n) => [
      key,
      { offset: offsets[n], strides: all.map(({ strides }) => strides[n]) },
    ]),
  );
  const space = { axes: all, layouts };
  const pitches = all.map((_, axis) => pitchOf(space, accesses, axis));
  return withAxes(
    space,
    [...all.keys()].sort((a, b) => pitches[b] - pitches[a]),
  );
}
