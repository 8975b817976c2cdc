// Folds that do not depend on each other become one, whose state is all of theirs, and so share barriers and passes.
import { reachable, type Sweep, type SweepFold } from "@opfuse/codegen/internal";

function merged(folds: readonly SweepFold[]): SweepFold {
  const [element, identity, earlier, later, combined, outcome] = (
    ["element", "identity", "earlier", "later", "combined", "outcome"] as const
  ).map((parts) => folds.flatMap((fold) => fold[parts]));
  return { element, identity, earlier, later, combined, outcome };
}

export function mergeFolds(sweep: Sweep): Sweep {
  const waves: SweepFold[][] = [];
  for (const scan of sweep.scans) {
    const needs = reachable(scan.element);
    const depth = 1 + waves.findLastIndex((wave) => merged(wave).outcome.some((part) => needs.has(part)));
    waves[depth] = [...(waves[depth] ?? []), scan];
  }
  return {
    ...sweep,
    scans: waves.map(merged),
    reductions: sweep.reductions.length > 0 ? [merged(sweep.reductions)] : [],
  };
}
