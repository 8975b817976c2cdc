import type { DType, Group, Node, Op, Value } from "@opfuse/core";
import { contiguousLayout, domainOf } from "@opfuse/core/internal";
import { cummax, cummin } from "@opfuse/ops";

const AXES: Readonly<Partial<Record<Op["kind"], readonly string[]>>> = {
  scan: ["dim", "reverse"],
  reduce: ["dims"],
  gather: ["dim"],
};

function isKnown(op: Op, name: string, value: unknown): boolean {
  if (name === "precision") return op.primitive === "exp" && (value === "intrinsic" || value === "high");
  if (name === "indexDtype") return op === cummax.op || op === cummin.op;
  return AXES[op.kind]?.includes(name) ?? false;
}

/** A rule would ignore any other attribute, and give a wrong answer that looks right. */
export const hasKnownAttrs = ({ op, attrs }: Node): boolean =>
  Object.entries(attrs).every(([name, value]) => isKnown(op, name, value));

export const dtypesOf = ({ inputs, outputs }: Node): DType[] =>
  [...inputs, ...outputs].map(({ dtype }) => dtype);

/** Nodes as a group whose operands are contiguous. */
export function groupOf(nodes: readonly Node[], results: readonly Value[]): Group {
  const made = new Set(nodes.flatMap((node) => node.outputs));
  const given = [...new Set(nodes.flatMap((node) => node.inputs))].filter((value) => !made.has(value));
  const stored = (values: readonly Value[]) =>
    values.map((value) => ({ value, ...contiguousLayout(value.shape) }));
  return {
    shape: domainOf(nodes[0]),
    nodes,
    inputs: stored(given.filter((value) => !value.scalar)),
    scalars: given.filter((value) => value.scalar),
    outputs: stored(results),
  };
}
