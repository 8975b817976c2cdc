// A sweep as a list of passes. No workgroup ever waits for another: whatever teams must tell each other goes through
// a scratch buffer, and joining their records is itself a smaller sweep, planned in the same way.
import { type Expr, isWideType, type Store, type Sweep, type SweepFold } from "@opfuse/codegen/internal";
import type { Layout } from "@opfuse/core";
import { bytesPerElement, contiguousStrides, sizeOf } from "@opfuse/core/internal";
import { ScratchRecord, SLOT_BYTES } from "./scratch.js";
import { inMemory, pitchOf, rangeOf, type Space, withAxes } from "./space.js";
import { type Extent, type Tiling, tile, WORKGROUP } from "./tiling.js";

/** What one shader does. Like a sweep, it holds no sizes. */
export interface Program {
  readonly scans: readonly SweepFold[];
  /** For the first few scans, the state that a team starts from if it is partway along its line. */
  readonly carries: readonly (readonly Expr[])[];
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
  /** Accesses that advance from team to team, rather than from position to position. */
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

  function plan(path: string, sweep: Sweep, space: Space, level: number): void {
    const { scans, stores, reductions, reducedStores } = sweep;
    const tiling = tileWithin(sweep, space, limits);
    const { line, counts } = tiling;
    const kept = [...space.axes.keys()].filter((axis) => space.axes[axis].role === "kept");
    const folded = [...space.axes.keys()].filter((axis) => axis !== line && !kept.includes(axis));
    const cutScans = counts[line] > 1 ? scans : [];
    const partials = reducedStores.length > 0 ? sizeOf([...folded, line].map((axis) => counts[axis])) : 1;

    const record = new ScratchRecord(level, [...cutScans, ...(partials > 1 ? reductions : [])]);
    const records = record.layouts(counts, [...kept.filter((axis) => axis !== line), ...folded, line]);
    const bytes = sizeOf(counts) * record.slots.length * SLOT_BYTES;
    planned.scratchBytes[level] = Math.max(planned.scratchBytes[level] ?? 0, bytes);

    const name = `${path}/${cutScans.length} cut${partials > 1 ? ", partial" : ""}`;
    const carries = cutScans.map((scan) => record.load(scan, record.previous));
    const nothing = { accesses: record.slots, scans: [], stores: [], reductions: [], reducedStores: [] };
    const fromRecords = (fold: SweepFold): SweepFold => ({
      ...fold,
      element: record.load(fold, record.slots),
    });

    // Each scan is totalled over every stretch, and the totals are scanned in place, before the next can begin.
    for (const [done, scan] of cutScans.entries()) {
      const saves = record.save(scan);
      const program = {
        ...nothing,
        scans: scans.slice(0, done + 1),
        carries: carries.slice(0, done),
        finalStores: saves,
      };
      planned.passes.push({ name: `${name}/totals ${done}`, program, space, tiling, records });
      const lines: Space = {
        axes: [{ size: sizeOf(counts) / counts[line], role: "kept" }],
        layouts: new Map(),
      };
      plan(
        `${name}/carries ${done}`,
        { ...nothing, scans: [fromRecords(scan)], stores: saves },
        overRecords(record, lines, { size: counts[line], role: "scanned" }),
        level + 1,
      );
    }

    const finalStores = partials > 1 ? reductions.flatMap((fold) => record.save(fold)) : reducedStores;
    planned.passes.push({
      name,
      program: { scans, carries, stores, reductions, finalStores },
      space,
      tiling,
      records,
    });
    if (partials === 1) return;
    const accesses = [...record.slots, ...reducedStores.map(({ access }) => access)];
    plan(
      `${name}/joined`,
      { ...nothing, accesses, reductions: reductions.map(fromRecords), reducedStores },
      overRecords(record, withAxes(space, kept), { size: partials, role: "reduced" }),
      level + 1,
    );
  }

  plan("", sweep, space, 0);
  return planned;
}

/** The space of all the records, as a `line` of them at each position of `outer`. */
function overRecords({ slots }: ScratchRecord, outer: Space, line: Extent): Space {
  const axes = [...outer.axes, line];
  const strides = contiguousStrides(axes.map(({ size }) => size)).map((stride) => stride * slots.length);
  const layouts = new Map<string, Layout>(slots.map(({ key }, offset) => [key, { offset, strides }]));
  for (const [key, layout] of outer.layouts) layouts.set(key, { ...layout, strides: [...layout.strides, 0] });
  return { axes, layouts };
}

function tileWithin({ accesses, scans, reductions }: Sweep, space: Space, limits: PassLimits): Tiling {
  const sizes = space.axes.map(({ size }) => size);
  const allFit = accesses.filter(inMemory).every(({ key, dtype }) => {
    const [, last] = rangeOf(space.layouts.get(key) as Layout, sizes);
    return (last + 1) * bytesPerElement(dtype) <= limits.bindingBytes;
  });
  // Each fold has two states for every thread. One wide part may pad all the others.
  const stateBytes = [...scans, ...reductions].reduce(
    (total, { outcome }) => total + outcome.length * (outcome.some(({ type }) => isWideType(type)) ? 8 : 4),
    0,
  );
  return tile(space.axes, {
    canShare: 2 * WORKGROUP * stateBytes <= limits.workgroupBytes,
    reach: (axis) =>
      allFit ? Infinity : Math.ceil(limits.bindingBytes / 2 / (pitchOf(space, accesses, axis) || 1)),
  });
}
