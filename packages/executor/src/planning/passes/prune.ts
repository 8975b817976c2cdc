import { baseOf, type LocatedGraph } from "../graph.js";

/** Drops the nodes that earlier passes left without a reader. */
export function prune(graph: LocatedGraph): LocatedGraph {
  const needed = new Set(graph.results);
  const nodes = graph.nodes.toReversed().filter(({ inputs, outputs }) => {
    if (!outputs.some((output) => needed.has(baseOf(graph, output)))) return false;
    for (const input of inputs) needed.add(baseOf(graph, input));
    return true;
  });
  return { ...graph, nodes: nodes.reverse() };
}
