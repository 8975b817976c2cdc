// Replaces each node that the backend cannot run whole, or only slowly, with the ops that it is made of.
import type { Backend, Node, Numeric, Value } from "@opfuse/core";
import {
  definitionOf,
  type ExtendedLimits,
  isGrouped,
  patternOf,
  routineOf,
  Tensor,
} from "@opfuse/core/internal";
import type { Graph, ScalarValue } from "../graph.js";
import { capture, spellNumber } from "./capture.js";

/** Whether the first backend that could run a routine has only the `sort` that it can be made from. */
function needsSortInstead(node: Node, backends: readonly Backend[]): boolean {
  const routine = routineOf(node);
  if (!routine || routine === "matmul" || !definitionOf(node.op).decompose) return false;
  const first = backends
    .map(({ limits }) => (limits as ExtendedLimits).routines ?? [])
    .find((routines) => routines.includes(routine) || routines.includes("sort"));
  return first !== undefined && !first.includes(routine);
}

export const prefersDecomposition = (node: Node, [{ limits }]: readonly Backend[]): boolean | undefined =>
  definitionOf(node.op).prefersDecomposition?.(node, limits as ExtendedLimits);

export function decompose(graph: Graph, backends: readonly Backend[]): Graph {
  const { patterns = [], spanElements = Infinity, float64 = false }: ExtendedLimits = backends[0].limits;
  const mustDecompose = (node: Node): boolean => {
    if (prefersDecomposition(node, backends)) return true;
    const pattern = patternOf(node);
    if (pattern === undefined) return needsSortInstead(node, backends);
    return !patterns.includes(pattern) || (pattern === "window" && Number(node.attrs.window) > spanElements);
  };
  if (!graph.nodes.some(mustDecompose)) return graph;

  const nodes: Node[] = [];
  const replacements = new Map<Value, Value>();
  const current = (value: Value): Value => replacements.get(value) ?? value;
  const replace = ({ outputs }: Node, values: readonly Value[]): void => {
    for (const [index, output] of outputs.entries()) replacements.set(output, current(values[index]));
  };
  const firstLike = firstOfEachKind();

  // It recurses over decompositions that use other patterns, not over the graph.
  function add(original: Node, shares: boolean): void {
    const node = { ...original, inputs: original.inputs.map(current) };
    const first = shares ? firstLike(node) : node;
    if (first !== node) replace(node, first.outputs);
    else if (!mustDecompose(node)) nodes.push(node);
    else {
      const parts = partsOf(node, float64);
      // Folds by the same ids share one sort. Other parts are cheap, and fuse better if each reader has its own.
      for (const part of parts.nodes) add(part, isGrouped(node.op));
      replace(node, parts.results);
    }
  }
  for (const node of graph.nodes) add(node, false);
  return { inputs: graph.inputs, nodes, results: graph.results.map(current) };
}

/** Gives the first node that it was shown with the same op, attributes, inputs and types of result. */
function firstOfEachKind(): (node: Node) => Node {
  const numbers = new Map<Value, number>();
  const firsts = new Map<string, Node>();
  function nameOf(value: Value | ScalarValue): string {
    if ("from" in value && "constant" in value.from)
      return `${value.dtype} ${spellNumber(value.from.constant)}`;
    if (!numbers.has(value)) numbers.set(value, numbers.size);
    return `#${numbers.get(value)}`;
  }
  return (node) => {
    const { op, attrs, inputs, outputs } = node;
    const types = outputs.map(({ dtype, shape }) => [dtype, shape]);
    const key = JSON.stringify([definitionOf(op).id, attrs, inputs.map(nameOf), types]);
    if (!firsts.has(key)) firsts.set(key, node);
    return firsts.get(key) as Node;
  };
}

/** A node's decomposition, reading the node's own inputs. */
function partsOf(node: Node, float64: boolean): Omit<Graph, "inputs"> {
  const standIns = node.inputs.map(
    ({ dtype, shape }, index) => new Tensor(dtype, shape, { kind: "parameter", owner: node, index }),
  );
  const { graph, inputs, numbers } = capture(
    definitionOf(node.op).decompose?.(standIns, node.attrs, float64, node.outputs) ?? [],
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
