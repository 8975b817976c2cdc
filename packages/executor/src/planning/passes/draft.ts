// A group while nodes are still joining it, last first.
import type { Backend, Node, Operand, Shape, Value } from "@opfuse/core";
import { applicationOf, costOf, domainOf, foldOf, patternOf, sameShape, show } from "@opfuse/core/internal";
import { baseOf, type LocatedGraph, locate } from "../graph.js";
import type { PlacedNode } from "./place.js";
import { conflict, joined, type Traversal } from "./traversal.js";

/** A scan's combiner is laid out about this many times for each vector. */
const COMBINES_PER_FOLD = 4;

function nodeCost(node: Node): number {
  const { kind } = node.op;
  if (kind === "map") return costOf(applicationOf(node));
  if (kind !== "scan" && kind !== "reduce" && patternOf(node) !== "window") return 1;
  const { lift, combine, finish } = foldOf(node, false);
  return lift.cost + COMBINES_PER_FOLD * combine.cost + finish.cost;
}

/** A node, with what follows from its joining one particular draft. */
export interface Candidate {
  readonly node: PlacedNode;
  readonly alone: string | undefined;
  readonly traversal: Traversal;
  /** The outputs that must still go to memory. */
  readonly stores: readonly Value[];
}

/** A finished group, and what a later pass needs to know to merge it with another. */
export interface Cluster {
  readonly device: number;
  readonly shape: Shape;
  readonly nodes: readonly Node[];
  readonly inputs: readonly Operand[];
  readonly outputs: readonly Operand[];
  /** Why a node is apart from its reader, or from the kernel after it. */
  readonly cuts: ReadonlyMap<Value, string>;
  readonly alone: string | undefined;
  readonly cost: number;
  readonly traversal: Traversal;
}

export class Draft {
  readonly device: number;
  readonly shape: Shape;
  readonly cuts = new Map<Value, string>();
  readonly #nodes: Node[] = [];
  readonly #loads = new Set<Value>();
  readonly #stores: Value[] = [];
  #cost = 0;
  #traversal: Traversal = {};

  /** A draft of higher `order` runs earlier. */
  constructor(
    readonly order: number,
    first: PlacedNode,
    private readonly alone: string | undefined,
    private readonly graph: LocatedGraph,
    private readonly backends: readonly Backend[],
  ) {
    this.device = first.device;
    this.shape = domainOf(first);
  }

  refusal(candidate: Candidate): string | undefined {
    const { limits } = this.backends[this.device];
    return (
      this.#mismatch(candidate) ??
      this.#overflow(candidate) ??
      conflict(this.#traversal, candidate.traversal, this.shape, limits)
    );
  }

  #mismatch({ node, alone }: Candidate): string | undefined {
    if (node.device !== this.device) {
      const [its, ours] = [node.device, this.device].map((device) => this.backends[device].info.name);
      return `it runs on ${its}, and its neighbour on ${ours}`;
    }
    if (this.alone ?? alone) return this.alone ?? alone;
    if (sameShape(this.shape, domainOf(node))) return undefined;
    return `it sweeps over ${show(domainOf(node))}, not ${show(this.shape)}`;
  }

  #overflow({ node, stores }: Candidate): string | undefined {
    const { cost, operands } = this.backends[this.device].limits;
    if (this.#cost + nodeCost(node) > cost) return `the kernel would exceed a cost of ${cost}`;
    const gained = new Set(node.inputs.filter((input) => !input.scalar && !this.#loads.has(input))).size;
    const saved = node.outputs.filter((output) => this.#loads.has(output)).length;
    if (this.#loads.size + gained - saved + this.#stores.length + stores.length > operands)
      return `the kernel would have more than ${operands} operands`;
    const base = baseOf(this.graph, node.outputs[0]);
    const rewrites = this.#stores.some((store) => baseOf(this.graph, store) === base);
    return rewrites ? "a kernel writes each buffer only once" : undefined;
  }

  add({ node, traversal, stores }: Candidate): void {
    this.#nodes.push(node);
    this.#cost += nodeCost(node);
    this.#traversal = joined(this.#traversal, traversal);
    this.#stores.push(...stores.toReversed());
    for (const output of node.outputs) this.#loads.delete(output);
    for (const input of node.inputs) if (!input.scalar) this.#loads.add(input);
  }

  finish(): Cluster {
    const nodes = this.#nodes.toReversed();
    const operand = (value: Value): Operand => {
      const { strides, offset } = locate(this.graph.locations, value);
      return { value, strides, offset };
    };
    const used = [...new Set(nodes.flatMap((node) => node.inputs))];
    return {
      device: this.device,
      shape: this.shape,
      nodes,
      inputs: used.filter((value) => this.#loads.has(value)).map(operand),
      outputs: this.#stores.toReversed().map(operand),
      cuts: this.cuts,
      alone: this.alone,
      cost: this.#cost,
      traversal: this.#traversal,
    };
  }
}
