import type { DType, Node } from "@opfuse/core";
import { type Application, applicationOf, type Formula, foldOf } from "@opfuse/core/internal";

const bodyOf = ({ op, operands, attrs }: Application): Formula[] =>
  op.body ? [op.body(operands, attrs)] : [];

/** Every dtype that a node computes in, including those that show only inside its definition. */
export function dtypesWithin(node: Node): Set<DType> {
  const dtypes = new Set([...node.inputs, ...node.outputs].map(({ dtype }) => dtype));
  const fold = node.op.kind === "scan" || node.op.kind === "reduce" ? foldOf(node, false) : undefined;
  const formulas = new Set(fold ? [fold.lift, fold.combine, fold.finish] : bodyOf(applicationOf(node)));
  for (const { steps } of formulas) {
    for (const step of steps) {
      dtypes.add(step.dtype);
      if ("op" in step) for (const body of bodyOf(step)) formulas.add(body);
    }
  }
  return dtypes;
}
