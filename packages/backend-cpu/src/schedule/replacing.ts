// Folds whose combiner only picks one of its sides.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";

/** The condition on which the combiner gives its later side, if otherwise it gives its earlier one. */
export function replacesWhen({ combined, earlier, later }: SweepFold): Expr | undefined {
  const condition = combined.at(0)?.args[0];
  const picksASide = combined.every(
    ({ op, args }, part) =>
      op === "select" && args[0] === condition && args[1] === later[part] && args[2] === earlier[part],
  );
  return picksASide ? condition : undefined;
}
