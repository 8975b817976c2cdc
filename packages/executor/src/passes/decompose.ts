// Replaces each pattern or routine that the backend cannot run whole with the ops that it is made of.
import type { Backend, Node, Numeric, Value } from "@opfuse/core";
import { definitionOf, type ExtendedLimits, patternOf, routineOf, Tensor } from "@opfuse/core/internal";
import type { Graph, ScalarValue } from "../graph.js";
import { capture } from "./capture.js";

/** Whether the first backend that could run a routine has only the `sort` that it can be made from. */
function needsSortInstead(node: Node, backends: readonly Backend[]): boolean {
  const routine = routineOf(node);
  if (!routine || !definitionOf(node.op).decompose) return false;
  const first = backends
    .map(({ limits }) => (limits as ExtendedLimits).routines ?? [])
    .find((routines) => routines.includes(routine) || routines.includes("sort"));
  return first !== undefined && !first.includes(routine);
}

export function decompose(graph: Graph, backends: readonly Backend[]): Graph {
  const { patterns = [], spanElements = Infinity, float64 = false }: ExtendedLimits = backends[0].limits;
  const isForeign = (node: Node): boolean => {
    const pattern = patternOf(node);
    if (pattern === undefined) return needsSortInstead(node, backends);
    return !patterns.includes(pattern) || (pattern === "window" && Number(node.attrs.window) > spanElements);
  };
  if (!graph.nodes.some(isForeign)) return graph;

  const nodes: Node[] = [];
  const replacements = new Map<Value, Value>();
  const current = (value: Value): Value => replacements.get(value) ?? value;
  // It recurses over decompositions that use other patterns, not over the graph.
  function add(original: Node): void {
    const node = { ...original, inputs: original.inputs.map(current) };
    if (!isForeign(node)) return void nodes.push(node);
    const parts = partsOf(node, float64);
    parts.nodes.forEach(add);
    for (const [index, output] of node.outputs.entries())
      replacements.set(output, current(parts.results[index]));
  }
  graph.nodes.forEach(add);
  return { inputs: graph.inputs, nodes, results: graph.results.map(current) };
}

/** A node's decomposition, reading the node's own inputs. */
function partsOf(node: Node, float64: boolean): Omit<Graph, "inputs"> {
  const standIns = node.inputs.map(
    ({ dtype, shape }, index) => new Tensor(dtype, shape, { kind: "parameter", owner: node, index }),
  );
  const { graph, inputs, numbers } = capture(
    definitionOf(node.op).decompose?.(standIns, node.attrs, float64) ?? [],
  );
  const outer = new Map(graph.inputs.map((value, at) => [value, node.inputs[standIns.indexOf(inputs[at])]]));
  const resolved = (value: Value | ScalarValue): Value | ScalarValue =>
    "from" in value && "number" in value.from
      ? { ...value, from: { constant: numbers[value.from.number] as Numeric } }
      : (outer.get(value) ?? value);
  return {
    nodes: graph.nodes.map((part) => ({ ...part, inputs: part.inputs.map(resolved) })),
    results: graph.results.map(resolved),
  };
}
