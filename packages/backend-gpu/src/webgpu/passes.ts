// A sweep as a list of passes. No workgroup ever waits for another: whatever teams must tell each other goes through
// a scratch buffer, and joining their records is itself a smaller sweep, planned in the same way.
import {
  type Expr,
  isWideLane,
  reachable,
  type Store,
  type Sweep,
  type SweepFold,
} from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { bytesPerElement, contiguousStrides } from "@opfuse/core/internal";
import { ScratchRecord, SLOT_BYTES } from "./scratch.js";
import { inMemory, pitchOf, rangeOf, type Space, withAxes } from "./space.js";
import { product, type Tiling, tile, WORKGROUP } from "./tiling.js";

/** What one shader does. Like a sweep, it holds no sizes. */
export interface Program {
  readonly scans: readonly SweepFold[];
  /** For a scan that starts partway along its line, the state so far. */
  readonly carries: ReadonlyMap<SweepFold, readonly Expr[]>;
  readonly stores: readonly Store[];
  readonly reductions: readonly SweepFold[];
  /** Made once by each team, from the last outcomes of its folds. */
  readonly finalStores: readonly Store[];
}

export interface Pass {
  /** Tells this program from all others that come from the same sweep. */
  readonly name: string;
  readonly program: Program;
  readonly space: Space;
  readonly tiling: Tiling;
  /** Streams that advance from team to team, rather than from position to position. */
  readonly records: ReadonlyMap<string, Layout>;
}

export interface Schedule {
  readonly passes: Pass[];
  /** For each level. */
  readonly scratchBytes: number[];
}

export interface PassLimits {
  readonly bindingBytes: number;
  readonly workgroupBytes: number;
}

export function schedule(sweep: Sweep, space: Space, limits: PassLimits): Schedule {
  const planned: Schedule = { passes: [], scratchBytes: [] };

  function plan(name: string, sweep: Sweep, space: Space, level: number): void {
    const { scans, stores, reductions, reducedStores } = sweep;
    const tiling = tileWithin(sweep, space, limits);
    const { line, counts } = tiling;
    const folded = [...space.axes.keys()].filter((axis) => space.axes[axis].role !== "kept");
    const isCut = scans.length > 0 && counts[line] > 1;
    const partials = reducedStores.length > 0 ? product(folded.map((axis) => counts[axis])) : 1;

    const record = new ScratchRecord(level, [...(isCut ? scans : []), ...(partials > 1 ? reductions : [])]);
    const kept = [...space.axes.keys()].filter((axis) => !folded.includes(axis));
    const records = recordLayouts(record, tiling, [...new Set([...kept, ...folded])]);
    const bytes = product(counts) * record.slots * SLOT_BYTES;
    planned.scratchBytes[level] = Math.max(planned.scratchBytes[level] ?? 0, bytes);

    const carries = new Map<SweepFold, Expr[]>();
    const add = (step: string, program: Omit<Program, "carries">): void => {
      planned.passes.push({
        name: `${name} ${step}`,
        program: { ...program, carries: new Map(carries) },
        space,
        tiling,
        records,
      });
    };
    const fromRecords = (fold: SweepFold): SweepFold => ({ ...fold, element: record.load(fold, "stream") });
    const slots = Array.from({ length: record.slots }, (_, slot) => record.stream(slot));
    /** The records of each group of `size` teams, as lines that follow the axes of `outer`. */
    const overRecords = (outer: Space, size: number, role: "scanned" | "reduced"): Space => {
      const axes = [...outer.axes, { size, role }];
      const strides = contiguousStrides([...axes.map(({ size }) => size), record.slots]).slice(0, -1);
      const layouts = new Map<string, Layout>(slots.map(({ key }, offset) => [key, { offset, strides }]));
      for (const [key, { offset, strides }] of outer.layouts)
        layouts.set(key, { offset, strides: [...strides, 0] });
      return { axes, layouts };
    };

    const variant = `${isCut ? "cut" : "whole"}${partials > 1 ? ", partial" : ""}`;
    for (const [depth, wave] of (isCut ? waves(scans) : []).entries()) {
      const saves = wave.flatMap((scan) => record.save(scan));
      const running = scans.filter((scan) => carries.has(scan) || wave.includes(scan));
      add(`${variant}: totals ${depth}`, { scans: running, stores: [], reductions: [], finalStores: saves });
      const lines: Space = {
        axes: [{ size: product(counts) / counts[line], role: "kept" }],
        layouts: new Map(),
      };
      plan(
        `${name} ${variant}: carries ${depth},`,
        { streams: slots, scans: wave.map(fromRecords), stores: saves, reductions: [], reducedStores: [] },
        overRecords(lines, counts[line], "scanned"),
        level + 1,
      );
      for (const scan of wave) carries.set(scan, record.load(scan, "previous"));
    }

    const finalStores = partials > 1 ? reductions.flatMap((fold) => record.save(fold)) : reducedStores;
    add(variant, { scans, stores, reductions, finalStores });
    if (partials === 1) return;
    const streams = [...slots, ...reducedStores.map(({ stream }) => stream)];
    plan(
      `${name} ${variant}: joined,`,
      { streams, scans: [], stores: [], reductions: reductions.map(fromRecords), reducedStores },
      overRecords(withAxes(space, kept), partials, "reduced"),
      level + 1,
    );
  }

  plan("sweep", sweep, space, 0);
  return planned;
}

function tileWithin({ streams, scans, reductions }: Sweep, space: Space, limits: PassLimits): Tiling {
  const sizes = space.axes.map(({ size }) => size);
  const allFit = streams.filter(inMemory).every(({ key, dtype }) => {
    const [, last] = rangeOf(space.layouts.get(key) as Layout, sizes);
    return (last + 1) * bytesPerElement(dtype) <= limits.bindingBytes;
  });
  // Each fold has two states for every thread. One wide part may pad all the others.
  const stateBytes = [...scans, ...reductions].reduce(
    (total, { outcome }) => total + outcome.length * (outcome.some(({ lane }) => isWideLane(lane)) ? 8 : 4),
    0,
  );
  return tile(space.axes, {
    canShare: 2 * WORKGROUP * stateBytes <= limits.workgroupBytes,
    reach: (axis) =>
      allFit ? Infinity : Math.ceil(limits.bindingBytes / 2 / (pitchOf(space, streams, axis) || 1)),
  });
}

/** Records lie in the `order` of axes, but with the stretches of one line side by side. */
function recordLayouts(
  record: ScratchRecord,
  { line, counts }: Tiling,
  order: readonly number[],
): Map<string, Layout> {
  const axes = [...order.filter((axis) => axis !== line), line];
  const dense = contiguousStrides([...axes.map((axis) => counts[axis]), record.slots]);
  const strides = counts.map((_, axis) => dense[axes.indexOf(axis)]);
  const layouts = new Map<string, Layout>();
  for (let slot = 0; slot < record.slots; slot++) {
    layouts.set(record.stream(slot).key, { offset: slot, strides });
    layouts.set(record.previous(slot).key, { offset: slot - record.slots, strides });
  }
  return layouts;
}

/** Scans in groups, each of which needs only the groups before it, so that one pass can total a whole group. */
function waves(scans: readonly SweepFold[]): SweepFold[][] {
  const found: SweepFold[][] = [];
  for (const scan of scans) {
    const needs = reachable(scan.element);
    const depth =
      1 + found.findLastIndex((wave) => wave.some(({ outcome }) => outcome.some((part) => needs.has(part))));
    found[depth] = [...(found[depth] ?? []), scan];
  }
  return found;
}
