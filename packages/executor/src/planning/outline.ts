// Runs the passes, then gives every stored value a slot and finds where each slot is first and last used.
import type { Backend, Node, Value } from "@opfuse/core";
import { definitionOf, type ExtendedLimits, patternOf, structureKey } from "@opfuse/core/internal";
import { baseOf, type Graph, type ScalarValue } from "./graph.js";
import { type Dimensions, Guards } from "./guards.js";
import type { Capture } from "./passes/capture.js";
import { decompose, prefersDecomposition } from "./passes/decompose.js";
import { type Fused, fuse } from "./passes/fuse.js";
import { place } from "./passes/place.js";
import { prune } from "./passes/prune.js";
import { resolveViews } from "./passes/resolve-views.js";

export interface OutlinedKernel extends Fused {
  readonly structure: string;
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly scalars: readonly ScalarValue["from"][];
  /** The temporaries that this step is the first to write. */
  readonly fills: readonly number[];
  /** The slots that nothing needs after this step. */
  readonly frees: number[];
}

/** A plan but for its sizes. */
export interface Outline {
  readonly guards: Guards;
  /** A decomposition is built by an op, which may make anything of the sizes. */
  readonly isReusable: boolean;
  /** What each slot holds. The graph's inputs have the first ones. */
  readonly stored: readonly Value[];
  readonly steps: readonly OutlinedKernel[];
  /** `copied` if the slot is an input's or an earlier result's, so that the caller gets a copy, or a share of a resident block. */
  readonly results: readonly { readonly slot: number; readonly copied: boolean }[];
  readonly nodeCount: number;
}

/** A backend as the passes see it. What it says of a node may depend on the node's sizes. */
function guarded(backend: Backend, guards: Guards): Backend {
  const reasons = new Map<Node, string | undefined>();
  function standsAlone(node: Node): string | undefined {
    if (!reasons.has(node))
      reasons.set(
        node,
        guards.askAbout(node, (sized) => backend.standsAlone?.(sized)),
      );
    return reasons.get(node);
  }
  return {
    info: backend.info,
    limits: backend.limits,
    supports: (node) => guards.askAbout(node, (sized) => backend.supports(sized)),
    standsAlone: backend.standsAlone && standsAlone,
  } as Backend;
}

/** Asks once what `hasLongSpans` asks for every pair of nodes that might fuse. */
function guardSpans(nodes: readonly Node[], { limits }: Backend, guards: Guards): void {
  const { spanElements = Infinity }: ExtendedLimits = limits;
  for (const node of nodes.filter(patternOf))
    guards.ask((sizes) => String(sizes.shape(node.outputs[0].shape).map((size) => size > spanElements)));
}

export function makeOutline(captured: Capture, backends: readonly Backend[], fusing: boolean): Outline {
  const decomposed = decompose(captured.graph, backends);
  const isReusable = decomposed === captured.graph;
  const guards = new Guards(isReusable ? captured : dimensionsOf(decomposed));
  const asked = backends.map((backend) => guarded(backend, guards));
  for (const backend of backends) guardSpans(decomposed.nodes, backend, guards);
  for (const node of decomposed.nodes.filter(({ op }) => definitionOf(op).prefersDecomposition))
    guards.ask((sizes) => prefersDecomposition(sizes.node(node), backends));
  const graph = place(prune(resolveViews(decomposed, guards)), asked);
  const groups = fuse(graph, asked, fusing);

  const slots = new Map<Value, number>();
  const slotOf = (value: Value): number => {
    const base = baseOf(graph, value);
    if (!slots.has(base)) slots.set(base, slots.size);
    return slots.get(base) as number;
  };
  const filled = new Set(graph.inputs.map(slotOf));
  const results = graph.results.map(slotOf).map((slot) => {
    const copied = filled.has(slot);
    filled.add(slot);
    return { slot, copied };
  });

  const steps = groups.map((fused): OutlinedKernel => {
    const outputs = fused.group.outputs.map(({ value }) => slotOf(value));
    const fills = outputs.filter((slot) => !filled.has(slot));
    for (const slot of fills) filled.add(slot);
    return {
      ...fused,
      structure: structureKey(fused.group),
      inputs: fused.group.inputs.map(({ value }) => slotOf(value)),
      outputs,
      scalars: fused.group.scalars.map((scalar) => (scalar as ScalarValue).from),
      fills,
      frees: [],
    };
  });
  scheduleFrees(steps, new Set(results.map(({ slot }) => slot)));
  return { guards, isReusable, stored: [...slots.keys()], steps, results, nodeCount: graph.nodes.length };
}

function dimensionsOf({ inputs, nodes, results }: Graph): Dimensions {
  const values = [...inputs, ...results, ...nodes.flatMap((node) => [...node.inputs, ...node.outputs])];
  return { shapes: values.map(({ shape }) => shape), views: nodes.map(({ attrs }) => attrs) };
}

function scheduleFrees(steps: readonly OutlinedKernel[], neededLater: Set<number>): void {
  for (const step of steps.toReversed()) {
    for (const slot of step.inputs) {
      if (!neededLater.has(slot)) step.frees.push(slot);
      neededLater.add(slot);
    }
  }
}
