// Cuts the graph into groups, each of which is one kernel.
//
// Nodes are taken last first, and groups are numbered as they are made, so a higher number runs earlier. A node may
// join any group that runs no later than its first reader, which rules out cycles without a search. It prefers that
// reader's, where its result needs no buffer; failing that, a group of the same shape, with which it may share reads.
import type { Attrs, Backend, Group, Node, Operand, Shape, Value } from "@opfuse/core";
import {
  applicationOf,
  costOf,
  domainOf,
  foldOf,
  sameShape,
  show,
  structureKey,
} from "@opfuse/core/internal";
import { baseOf, locate } from "../graph.js";
import type { PlacedGraph, PlacedNode } from "./place.js";

export interface Fused {
  readonly group: Group;
  readonly device: number;
  /** Why this kernel is apart from those after it. */
  readonly cuts: readonly string[];
}

interface Draft {
  readonly order: number;
  readonly device: number;
  readonly shape: Shape;
  readonly alone: string | undefined;
  readonly nodes: Node[];
  readonly loads: Set<Value>;
  readonly stores: Value[];
  readonly cuts: Set<string>;
  cost: number;
  scan?: Attrs;
  reduction?: Attrs;
}

/** How a buffer's contents are read, as seen from the reader that runs first. */
interface Demand {
  readonly first: Draft;
  /** Why that reader needs it in memory, if it does. */
  readonly indirect: string | undefined;
  readonly alsoLater: boolean;
}

/** A huge graph with no pattern would keep a compiler busy for minutes. Op by op, it needs few kernels. */
const MAX_STRUCTURES = 128;
const SIBLINGS_TRIED = 4;
/** A scan's combiner is laid out about this many times for each vector. */
const COMBINES_PER_FOLD = 4;

function nodeCost(node: Node): number {
  if (node.op.kind === "map") return costOf(applicationOf(node));
  if (node.op.kind !== "scan" && node.op.kind !== "reduce") return 1;
  const { lift, combine, finish } = foldOf(node, false);
  return lift.cost + COMBINES_PER_FOLD * combine.cost + finish.cost;
}

function axisConflict(draft: Draft, { op, attrs }: Node): string | undefined {
  const scan = op.kind === "scan" ? attrs : draft.scan;
  const reduction = op.kind === "reduce" ? attrs : draft.reduction;
  if (draft.scan && (scan?.dim !== draft.scan.dim || scan?.reverse !== draft.scan.reverse)) {
    return "it scans along another axis, or the other way";
  }
  if (draft.reduction && String(reduction?.dims) !== String(draft.reduction.dims))
    return "it reduces other axes";
  if (scan && reduction && !reduction.dims?.includes(scan.dim as number))
    return "the scanned axis is not among those reduced";
  return undefined;
}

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
  return fuser.drafts.reverse().map((draft) => finish(graph, draft));
}

function finish({ locations }: PlacedGraph, draft: Draft): Fused {
  const nodes = draft.nodes.reverse();
  const used = [...new Set(nodes.flatMap((node) => node.inputs))];
  const operand = (value: Value): Operand => {
    const { strides, offset } = locate(locations, value);
    return { value, strides, offset };
  };
  const group = {
    shape: draft.shape,
    nodes,
    inputs: used.filter((value) => draft.loads.has(value)).map(operand),
    scalars: used.filter((value) => value.scalar),
    outputs: draft.stores.reverse().map(operand),
  };
  return { group, device: draft.device, cuts: [...draft.cuts] };
}

class Fuser {
  readonly drafts: Draft[] = [];
  readonly #byShape = new Map<string, Draft[]>();
  readonly #demands = new Map<Value, Demand>();
  readonly #results: Set<Value>;

  constructor(
    private readonly graph: PlacedGraph,
    private readonly backends: readonly Backend[],
    private readonly whyNotFuse: string | undefined,
  ) {
    this.#results = new Set(graph.results);
  }

  add(node: PlacedNode): void {
    const demands = node.outputs.flatMap((output) => this.#demands.get(baseOf(this.graph, output)) ?? []);
    const reader = demands.map(({ first }) => first).sort((a, b) => b.order - a.order)[0] as
      | Draft
      | undefined;
    const cut = reader && (this.#needsMemory(node, demands, reader) ?? this.#refusal(reader, node));
    if (reader && !cut) {
      this.#join(reader, node);
      return;
    }

    const key = String(domainOf(node));
    const siblings = this.#byShape.get(key) ?? [];
    let draft = siblings.find(
      (sibling) => sibling.order > (reader?.order ?? -1) && !this.#refusal(sibling, node),
    );
    const next = siblings[0] ?? this.drafts.at(-1);
    const reason = cut ?? (draft || !next ? undefined : this.#refusal(next, node));
    if (!draft) {
      draft = this.#open(node);
      this.#byShape.set(key, [draft, ...siblings.slice(0, SIBLINGS_TRIED - 1)]);
    }
    if (reason) draft.cuts.add(`${node.op.name}: ${reason}`);
    this.#join(draft, node);
  }

  #needsMemory({ op, outputs }: Node, demands: readonly Demand[], reader: Draft): string | undefined {
    if (op.kind === "reduce") return "a reduction's result is known only once its sweep has ended";
    if (this.graph.locations.has(outputs[0])) return "it fills part of a concat, which is read as a whole";
    return demands.find(({ first, indirect }) => first === reader && indirect)?.indirect;
  }

  #alone(node: PlacedNode): string | undefined {
    return this.whyNotFuse ?? this.backends[node.device].standsAlone?.(node);
  }

  #refusal(draft: Draft, node: PlacedNode): string | undefined {
    const { info, limits } = this.backends[node.device];
    if (draft.device !== node.device) {
      return `it runs on ${info.name}, and its neighbour on ${this.backends[draft.device].info.name}`;
    }
    const alone = draft.alone ?? this.#alone(node);
    if (alone) return alone;
    if (!sameShape(draft.shape, domainOf(node)))
      return `it sweeps over ${show(domainOf(node))}, not ${show(draft.shape)}`;
    if (draft.cost + nodeCost(node) > limits.cost) return `the kernel would exceed a cost of ${limits.cost}`;

    const stores = this.#stores(draft, node);
    const loadsGained = new Set(node.inputs.filter((input) => !input.scalar && !draft.loads.has(input))).size;
    const loadsSaved = node.outputs.filter((output) => draft.loads.has(output)).length;
    if (draft.loads.size + loadsGained - loadsSaved + draft.stores.length + stores.length > limits.operands) {
      return `the kernel would have more than ${limits.operands} operands`;
    }
    const base = baseOf(this.graph, node.outputs[0]);
    if (draft.stores.some((store) => baseOf(this.graph, store) === base))
      return "a kernel writes each buffer only once";
    return axisConflict(draft, node);
  }

  /** The outputs that must go to memory if `node` is in `draft`. */
  #stores(draft: Draft, node: Node): Value[] {
    return node.outputs.filter((output) => {
      const base = baseOf(this.graph, output);
      const demand = this.#demands.get(base);
      return this.#results.has(base) || (demand && (demand.first !== draft || demand.alsoLater));
    });
  }

  #open(node: PlacedNode): Draft {
    const draft: Draft = {
      order: this.drafts.length,
      device: node.device,
      shape: domainOf(node),
      alone: this.#alone(node),
      nodes: [],
      loads: new Set(),
      stores: [],
      cuts: new Set(),
      cost: 0,
    };
    this.drafts.push(draft);
    return draft;
  }

  #join(draft: Draft, node: Node): void {
    draft.nodes.push(node);
    draft.cost += nodeCost(node);
    draft.stores.push(...this.#stores(draft, node).reverse());
    if (node.op.kind === "scan") draft.scan = node.attrs;
    if (node.op.kind === "reduce") draft.reduction = node.attrs;
    for (const output of node.outputs) draft.loads.delete(output);
    for (const [position, input] of node.inputs.entries()) {
      if (input.scalar) continue;
      draft.loads.add(input);
      this.#demand(baseOf(this.graph, input), draft, this.#indirection(node, position));
    }
  }

  #indirection({ op, inputs }: Node, position: number): string | undefined {
    if (op.kind === "gather" && position === 0) return "gather reads its result at other positions";
    const location = this.graph.locations.get(inputs[position]);
    if (!location) return undefined;
    const repeats = location.strides.some((stride, dim) => stride === 0 && inputs[position].shape[dim] > 1);
    return repeats
      ? "its result is broadcast, so it is computed once and stored"
      : "its result is read through a view";
  }

  #demand(base: Value, reader: Draft, indirect: string | undefined): void {
    const known = this.#demands.get(base);
    if (!known || reader.order > known.first.order) {
      this.#demands.set(base, { first: reader, indirect, alsoLater: known !== undefined });
    } else if (reader === known.first)
      this.#demands.set(base, { ...known, indirect: known.indirect ?? indirect });
    else this.#demands.set(base, { ...known, alsoLater: true });
  }
}
