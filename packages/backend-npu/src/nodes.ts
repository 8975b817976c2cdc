import type { DType, Group, Node, Value } from "@opfuse/core";
import { contiguousLayout, domainOf } from "@opfuse/core/internal";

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
