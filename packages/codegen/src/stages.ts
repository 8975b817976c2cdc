// Drops what no store needs, and deals the rest out to stages.
import type { Level } from "@opfuse/core/internal";
import type { Access } from "./access.js";
import { type Expr, reachable } from "./expr.js";
import type { Stage, StagedSweep, Store, SweepFold } from "./sweep.js";

interface Placed {
  /** The level of its result: a scan's is `element`, and a reduction's `row` or `total`. */
  readonly level: Level;
  /** How many reductions, one after another, must end before it can start. */
  readonly depth: number;
}

export interface PlacedFold extends Placed {
  readonly fold: SweepFold;
}

export interface PlacedStore extends Placed, Store {}

/** `folds` are in dependency order. */
export function intoStages(folds: readonly PlacedFold[], stores: readonly PlacedStore[]): StagedSweep {
  const live = reachable(stores.map(({ value }) => value));
  const liveFolds = folds
    .toReversed()
    .flatMap((placed) => {
      const fold = withoutDeadState(placed.fold, live);
      for (const expr of reachable(fold.element)) live.add(expr);
      return fold.outcome.length > 0 ? { ...placed, fold } : [];
    })
    .reverse();

  // A row's store is made at the end of the stage that completes it.
  const stageOf = ({ level, depth }: PlacedStore): number =>
    level === "row" ? Math.max(depth - 1, 0) : depth;
  const foldsAt = (level: Level, stage?: number): SweepFold[] =>
    liveFolds.flatMap((each) =>
      each.level === level && (stage ?? each.depth) === each.depth ? each.fold : [],
    );
  const storesAt = (level: Level, stage?: number): Store[] =>
    stores.filter((store) => store.level === level && (stage ?? stageOf(store)) === stageOf(store));
  const lastStage = Math.max(
    0,
    ...stores.filter(({ level }) => level !== "total").map(stageOf),
    ...liveFolds.filter(({ level }) => level === "row").map(({ depth }) => depth),
  );
  const stages = Array.from({ length: lastStage + 1 }, (_, stage): Stage => {
    const [made, reductions] = [storesAt("element", stage), foldsAt("row", stage)];
    const roots = [...made.map(({ value }) => value), ...reductions.flatMap(({ element }) => element)];
    const scans = scansBehind(reachable(roots), foldsAt("element"));
    return { scans, stores: made, reductions, reducedStores: storesAt("row", stage) };
  });

  const accesses: Access[] = [
    ...[...live].flatMap((expr) => ("access" in expr ? expr.access : [])),
    ...liveFolds.flatMap(({ fold }) => fold.span?.length ?? []),
    ...stores.map(({ access }) => access),
  ];
  return {
    accesses: accesses.filter(({ key }, index) => accesses.findIndex((other) => other.key === key) === index),
    stages,
    total: { reductions: foldsAt("total"), stores: storesAt("total") },
  };
}

/** Those of `scans` whose outcomes are among `needed`, or behind the elements of those that are. */
function scansBehind(needed: Set<Expr>, scans: readonly SweepFold[]): SweepFold[] {
  const used = scans.toReversed().filter(({ outcome, element }) => {
    if (!outcome.some((part) => needed.has(part))) return false;
    for (const expr of reachable(element)) needed.add(expr);
    return true;
  });
  return used.reverse();
}

/** Drops the parts of a fold's state that nothing `live` depends on, such as the indices of a cummax. */
function withoutDeadState(fold: SweepFold, live: ReadonlySet<Expr>): SweepFold {
  const kept = new Set([...fold.outcome.keys()].filter((part) => live.has(fold.outcome[part])));
  for (const part of kept) {
    const used = reachable([fold.combined[part]]);
    for (const other of fold.outcome.keys())
      if (used.has(fold.earlier[other]) || used.has(fold.later[other])) kept.add(other);
  }
  const [element, identity, earlier, later, combined, outcome] = (
    ["element", "identity", "earlier", "later", "combined", "outcome"] as const
  ).map((parts) => fold[parts].filter((_, part) => kept.has(part)));
  return { ...fold, element, identity, earlier, later, combined, outcome };
}
