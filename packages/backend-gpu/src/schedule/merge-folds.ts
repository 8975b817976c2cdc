// Folds that do not depend on each other become one, whose state is all of theirs, and so share barriers and passes.
import { reachable, type Stage, type SweepFold } from "@opfuse/codegen/internal";

function merged(folds: readonly SweepFold[]): SweepFold {
  const [element, identity, earlier, later, combined, outcome] = (
    ["element", "identity", "earlier", "later", "combined", "outcome"] as const
  ).map((parts) => folds.flatMap((fold) => fold[parts]));
  return { element, identity, earlier, later, combined, outcome };
}

export function mergeFolds(stage: Stage): Stage {
  const byDepth: SweepFold[][] = [];
  for (const scan of stage.scans) {
    const needs = reachable(scan.element);
    const depth = 1 + byDepth.findLastIndex((scans) => merged(scans).outcome.some((part) => needs.has(part)));
    byDepth[depth] = [...(byDepth[depth] ?? []), scan];
  }
  return {
    ...stage,
    scans: byDepth.map(merged),
    reductions: stage.reductions.length > 0 ? [merged(stage.reductions)] : [],
  };
}
