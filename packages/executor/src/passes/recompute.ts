// Trades memory for arithmetic. Where a kernel stores cheap elementwise values only for a later one, as a forward pass
// does for its backward pass, the later one computes them again. It is for backends that opt in to stages.
import type { Backend, Node, Operand, Value } from "@opfuse/core";
import {
  bytesPerElement,
  type ExtendedLimits,
  levelOf,
  resultLevelOf,
  sameShape,
} from "@opfuse/core/internal";
import { baseOf, type LocatedGraph } from "../graph.js";
import { type Cluster, nodeCost } from "./draft.js";
import { readsElsewhere } from "./merge-stages.js";

/** How much arithmetic is worth a byte that need not be written or read. */
const COST_PER_BYTE = 2;

const valuesOf = (operands: readonly Operand[]): Value[] => operands.map(({ value }) => value);

const bytesOf = (values: readonly Value[]): number =>
  values.reduce((total, { dtype }) => total + bytesPerElement(dtype), 0);

const isReadInPlace = ({ nodes }: Cluster, value: Value): boolean =>
  nodes.every(
    (node) => !readsElsewhere(node, value) && (levelOf(node) === "element" || !node.inputs.includes(value)),
  );

/** What `reader` would compute in place of loading those of `handed` that it can, and from which operands. */
function replacement(writer: Cluster, reader: Cluster, handed: ReadonlySet<Value>) {
  const stored = new Map(
    [...writer.inputs, ...writer.outputs, ...reader.inputs].map((each) => [each.value, each]),
  );
  const recipes = new Map<Value, Node>();
  const notOfElements = new Set(
    writer.nodes.filter((node) => resultLevelOf(node) !== "element").flatMap(({ outputs }) => outputs),
  );
  const isAtHand = (value: Value): boolean =>
    Boolean(value.scalar) ||
    recipes.has(value) ||
    (stored.has(value) && !notOfElements.has(value) && isReadInPlace(reader, value));
  for (const node of writer.nodes) {
    const [output] = node.outputs;
    const isMap = node.op.kind === "map" && !notOfElements.has(output);
    if (isMap && (handed.has(output) || !stored.has(output)) && node.inputs.every(isAtHand))
      recipes.set(output, node);
  }
  const dropped = [...handed].filter((value) => recipes.has(value));
  const needed = new Set(dropped);
  for (const value of needed) for (const input of recipes.get(value)?.inputs ?? []) needed.add(input);
  const loaded = valuesOf(reader.inputs);
  return {
    dropped,
    nodes: [...recipes].flatMap(([value, node]) => (needed.has(value) ? [node] : [])),
    loads: [...needed]
      .filter((value) => !recipes.has(value) && !loaded.includes(value))
      .flatMap((value) => stored.get(value) ?? []),
  };
}

export function recompute(
  given: readonly Cluster[],
  graph: LocatedGraph,
  backends: readonly Backend[],
): readonly Cluster[] {
  const clusters = [...given];
  const writers = new Map<Value, number>();
  const readers = new Map<Value, number>();
  const countReads = (values: readonly Value[]): void => {
    for (const base of values.map((value) => baseOf(graph, value)))
      readers.set(base, (readers.get(base) ?? 0) + 1);
  };
  countReads([...graph.results, ...clusters.flatMap(({ inputs }) => valuesOf(inputs))]);

  function trade(index: number): void {
    const reader = clusters[index];
    const limits: ExtendedLimits = backends[reader.device].limits;
    const last = Math.max(-1, ...reader.inputs.map(({ value }) => writers.get(value) ?? -1));
    const writer = clusters[last];
    if (!writer || limits.rowElements === undefined || reader.alone || writer.alone) return;
    if (writer.device !== reader.device || !sameShape(writer.shape, reader.shape)) return;
    // What the writer has no use for itself is there because the reader had no room for it.
    const handed = valuesOf(reader.inputs).filter(
      (value) =>
        writers.get(value) === last &&
        readers.get(value) === 1 &&
        isReadInPlace(reader, value) &&
        writer.nodes.some(({ inputs }) => inputs.includes(value)),
    );
    if (handed.length === 0) return;
    const { dropped, nodes, loads } = replacement(writer, reader, new Set(handed));
    const cost = nodes.reduce((total, node) => total + nodeCost(node), 0);
    const isKept = ({ value }: Operand): boolean => !dropped.includes(value);
    const inputs = [...reader.inputs.filter(isKept), ...loads];
    const pays = cost < COST_PER_BYTE * (2 * bytesOf(dropped) - bytesOf(valuesOf(loads)));
    if (!pays || reader.cost + cost > limits.cost || inputs.length + reader.outputs.length > limits.operands)
      return;
    countReads(valuesOf(loads));
    clusters[last] = { ...writer, outputs: writer.outputs.filter(isKept) };
    clusters[index] = { ...reader, nodes: [...nodes, ...reader.nodes], inputs, cost: reader.cost + cost };
  }

  for (const [index, { outputs }] of given.entries()) {
    trade(index);
    for (const { value } of outputs) writers.set(value, index);
  }
  return clusters;
}
