import type { DType, Node, Numeric } from "@opfuse/core";
import { type Application, applicationOf, type Formula, foldOf } from "@opfuse/core/internal";

export type Constituent = Application | { readonly constant: Numeric; readonly dtype: DType };

/** The ops and constants that a node is made of, at every depth, whose dtypes may not show among its operands. */
export function constituentsOf(node: Node): Constituent[] {
  const { kind } = node.op;
  const fold = kind === "scan" || kind === "reduce" ? foldOf(node, false) : undefined;
  const formulas = new Set<Formula>(fold ? [fold.lift, fold.combine, fold.finish] : []);
  const found: Constituent[] = [];
  const add = (step: Constituent): void => {
    if ("op" in step && step.op.body) formulas.add(step.op.body(step.operands, step.attrs));
    found.push(step);
  };
  if (kind === "map") add(applicationOf(node));
  for (const { steps } of formulas) steps.forEach(add);
  return found;
}
