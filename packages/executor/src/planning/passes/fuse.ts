// Cuts the graph into groups, each of which is one kernel.
//
// Nodes are taken last first, and groups are numbered as they are made, so a higher number runs earlier. A node may
// join any group that runs no later than its first reader, which rules out cycles without a search. It prefers that
// reader's, where its result needs no buffer; failing that, a group of the same shape, with which it may share reads.
import type { Backend, Group, Node, Value } from "@opfuse/core";
import {
  domainOf,
  type ExtendedLimits,
  fusesWithNothing,
  patternOf,
  structureKey,
} from "@opfuse/core/internal";
import { baseOf } from "../graph.js";
import { type Candidate, type Cluster, Draft } from "./draft.js";
import { mergeStages } from "./merge-stages.js";
import type { PlacedGraph, PlacedNode } from "./place.js";
import { conflict, joined, spanAlong, type Traversal, traversalOf } from "./traversal.js";

export interface Fused {
  readonly group: Group;
  readonly device: number;
  /** Why this kernel is apart from those after it. */
  readonly cuts: readonly string[];
}

/** How a node reads one of its inputs. */
interface Reading {
  /** Why it needs the input in memory, if it does. */
  readonly indirect?: string;
  /** What computing the input in the same kernel asks of that kernel. */
  readonly traversal?: Traversal;
  /** The shift that reads it at a later position, where the kernel would have to compute it again from memory. */
  readonly ahead?: Node;
}

/** How a buffer's contents are read, as seen from the draft that runs first. */
interface Demand {
  readonly first: Draft;
  readonly readings: Reading[];
  alsoLater: boolean;
}

/** A huge graph with no pattern would keep a compiler busy for minutes. Op by op, it needs few kernels. */
const MAX_STRUCTURES = 128;
const SIBLINGS_TRIED = 4;

export function fuse(graph: PlacedGraph, backends: readonly Backend[], enabled: boolean): Fused[] {
  if (!enabled) return groupsOf(graph, backends, "fusion is off");
  const fused = groupsOf(graph, backends);
  if (fused.length <= MAX_STRUCTURES) return fused;
  if (new Set(fused.map(({ group }) => structureKey(group))).size <= MAX_STRUCTURES) return fused;
  return groupsOf(
    graph,
    backends,
    `fusing would make more than ${MAX_STRUCTURES} different kernels to compile`,
  );
}

function groupsOf(graph: PlacedGraph, backends: readonly Backend[], whyNotFuse?: string): Fused[] {
  const fuser = new Fuser(graph, backends, whyNotFuse);
  for (const node of graph.nodes.toReversed()) fuser.add(node);
  const clusters = fuser.drafts.reverse().map((draft) => draft.finish());
  return mergeStages(clusters, graph, backends).map(toFused);
}

function toFused({ device, shape, nodes, inputs, outputs, cuts }: Cluster): Fused {
  const scalars = [...new Set(nodes.flatMap((node) => node.inputs))].filter((value) => value.scalar);
  return { group: { shape, nodes, inputs, scalars, outputs }, device, cuts: [...new Set(cuts.values())] };
}

class Fuser {
  readonly drafts: Draft[] = [];
  /** The latest few of each shape, latest first. */
  readonly #byShape = new Map<string, Draft[]>();
  readonly #demands = new Map<Value, Demand>();
  readonly #results: Set<Value>;
  /** The kind of op that computes each value. */
  readonly #kinds: Map<Value, Node["op"]["kind"]>;
  /** Those that work on a reduction's results, one at each position. */
  readonly #onRows = new Set<Draft>();

  constructor(
    private readonly graph: PlacedGraph,
    private readonly backends: readonly Backend[],
    private readonly whyNotFuse: string | undefined,
  ) {
    this.#results = new Set(graph.results);
    this.#kinds = new Map(
      graph.nodes.flatMap(({ op, outputs }) => outputs.map((output) => [baseOf(graph, output), op.kind])),
    );
  }

  add(node: PlacedNode): void {
    const reader = this.#firstReader(node);
    const cut = reader && (this.#needsMemory(node, reader) ?? this.#refusal(reader, node));
    this.#join(reader && !cut ? reader : this.#draftApart(node, reader, cut), node);
  }

  /** Another draft than the reader's, which notes why. */
  #draftApart(node: PlacedNode, reader: Draft | undefined, cut: string | undefined): Draft {
    const sibling = this.#siblingBefore(reader, node);
    const reason = cut ?? (sibling ? undefined : this.#whyNotWithNext(node));
    const draft = sibling ?? this.#open(node);
    if (reason) draft.cuts.set(node.outputs[0], `${node.op.name}: ${reason}`);
    return draft;
  }

  #demandsOn({ outputs }: Node): Demand[] {
    return outputs.flatMap((output) => this.#demands.get(baseOf(this.graph, output)) ?? []);
  }

  #firstReader(node: Node): Draft | undefined {
    return this.#demandsOn(node)
      .map(({ first }) => first)
      .sort((a, b) => b.order - a.order)[0];
  }

  #readingsIn(draft: Draft, node: Node): Reading[] {
    return this.#demandsOn(node).flatMap(({ first, readings }) => (first === draft ? readings : []));
  }

  #shiftsAhead(draft: Draft, node: Node): Node[] {
    return [...new Set(this.#readingsIn(draft, node).flatMap(({ ahead }) => ahead ?? []))];
  }

  #needsMemory(node: PlacedNode, reader: Draft): string | undefined {
    if (node.op.kind === "reduce") return "a reduction's result is known only once its sweep has ended";
    if (this.graph.locations.has(node.outputs[0]))
      return "it fills part of a concat, which is read as a whole";
    if (this.#wouldPin(node, reader))
      return "it runs first, so that its readers can join a reduction's kernel";
    // What needs nothing but its position can be computed once more, and no more often, which keeps the code linear.
    const needsOnlyItsPosition =
      node.op.kind === "map" || node.op.kind === "arange" || patternOf(node) === "shift";
    if (this.#shiftsAhead(reader, node).length > Number(needsOnlyItsPosition))
      return "shift reads its result ahead";
    const { traversal } = this.#candidate(reader, node);
    const { limits } = this.backends[node.device];
    return [...this.#readingsIn(reader, node), { traversal: traversalOf(node) }]
      .map(
        (each: Reading) => each.indirect ?? conflict(traversal, each.traversal ?? {}, reader.shape, limits),
      )
      .find(Boolean);
  }

  /** Work on each row's result cannot join the reduction with a gather in it. One from the graph's inputs need not wait. */
  #wouldPin({ op, inputs, device }: PlacedNode, reader: Draft): boolean {
    const { rowBytes }: ExtendedLimits = this.backends[device].limits;
    return (
      op.kind === "gather" &&
      rowBytes !== undefined &&
      this.#onRows.has(reader) &&
      inputs.every((input) => !this.#kinds.has(baseOf(this.graph, input)))
    );
  }

  #isBroadcast(value: Value): boolean {
    const strides = this.graph.locations.get(value)?.strides ?? [];
    return strides.some((stride, dim) => stride === 0 && value.shape[dim] > 1);
  }

  #siblingBefore(reader: Draft | undefined, node: PlacedNode): Draft | undefined {
    return this.#byShape
      .get(String(domainOf(node)))
      ?.find((sibling) => sibling.order > (reader?.order ?? -1) && !this.#refusal(sibling, node));
  }

  #whyNotWithNext(node: PlacedNode): string | undefined {
    const next = this.#byShape.get(String(domainOf(node)))?.[0] ?? this.drafts.at(-1);
    return next && this.#refusal(next, node);
  }

  #alone(node: PlacedNode): string | undefined {
    if (fusesWithNothing(node)) return `${node.op.name} is a routine, which is a kernel of its own`;
    return this.whyNotFuse ?? this.backends[node.device].standsAlone?.(node);
  }

  #candidate(draft: Draft, node: PlacedNode): Candidate {
    const stores = node.outputs.filter((output) => {
      const base = baseOf(this.graph, output);
      const demand = this.#demands.get(base);
      return this.#results.has(base) || (demand && (demand.first !== draft || demand.alsoLater));
    });
    const traversal = this.#readingsIn(draft, node).reduce(
      (so, reading) => joined(so, reading.traversal ?? {}),
      traversalOf(node),
    );
    return { node, alone: this.#alone(node), traversal, stores };
  }

  #refusal(draft: Draft, node: PlacedNode): string | undefined {
    return draft.refusal(this.#candidate(draft, node));
  }

  #open(node: PlacedNode): Draft {
    const draft = new Draft(this.drafts.length, node, this.#alone(node), this.graph, this.backends);
    const key = String(draft.shape);
    this.#byShape.set(key, [draft, ...(this.#byShape.get(key) ?? []).slice(0, SIBLINGS_TRIED - 1)]);
    this.drafts.push(draft);
    return draft;
  }

  #join(draft: Draft, node: PlacedNode): void {
    draft.add(this.#candidate(draft, node));
    const isOfRows = (input: Value): boolean =>
      this.#kinds.get(baseOf(this.graph, input)) === "reduce" && !this.#isBroadcast(input);
    if (node.op.kind === "map" && node.inputs.some(isOfRows)) this.#onRows.add(draft);
    const [ahead] = this.#shiftsAhead(draft, node);
    for (const [position, input] of node.inputs.entries())
      if (!input.scalar) this.#demand(baseOf(this.graph, input), draft, this.#reading(node, position, ahead));
  }

  #reading(node: PlacedNode, position: number, ahead: Node | undefined): Reading {
    if (fusesWithNothing(node)) return { indirect: this.#alone(node) };
    if (node.op.kind === "gather" && position === 0)
      return { indirect: "gather reads its result at other positions" };
    const input = node.inputs[position];
    if (this.#isBroadcast(input))
      return { indirect: "its result is broadcast, so it is computed once and stored" };
    if (this.graph.locations.has(input)) return { indirect: "its result is read through a view" };
    if (patternOf(node) !== "shift" || position > 0) return { ahead };
    // Computing again at a place that is itself shifted would multiply the code at each level.
    if (ahead) return { indirect: "it is shifted twice" };
    const { spanElements = 0 }: ExtendedLimits = this.backends[node.device].limits;
    const by = Number(node.attrs.by);
    if (by < 0) return { ahead: node };
    return by <= spanElements
      ? { traversal: spanAlong(node.attrs.dim ?? 0) }
      : { indirect: "shift reads its result far back" };
  }

  #demand(base: Value, reader: Draft, reading: Reading): void {
    const known = this.#demands.get(base);
    if (!known || reader.order > known.first.order)
      this.#demands.set(base, { first: reader, readings: [reading], alsoLater: known !== undefined });
    else if (reader === known.first) known.readings.push(reading);
    else known.alsoLater = true;
  }
}
