// Views cost nothing: they become strides. A view of a small elementwise expression moves to that expression's
// leaves, so that it still fuses. Concat becomes one copy into each part of its result.
import type { Node, Value } from "@opfuse/core";
import {
  applicationOf,
  contiguousStrides,
  costOf,
  definitionOf,
  isContiguous,
  sameShape,
  sizeOf,
  TRANSCENDENTAL_COST,
} from "@opfuse/core/internal";
import { copyOp } from "@opfuse/ops/internal";
import { type Graph, type LocatedGraph, type Location, locate } from "../graph.js";

/** Bounds the work for each view, which keeps the pass linear and its recursion shallow. */
const MAX_MOVED_NODES = 24;

export function resolveViews(graph: Graph): LocatedGraph {
  const resolver = new Resolver(countUses(graph));
  for (const node of graph.nodes) resolver.add(node);
  const results = graph.results.map((value) => resolver.whole(value));
  return { inputs: graph.inputs, nodes: resolver.nodes, results, locations: resolver.locations };
}

function countUses({ nodes, results }: Graph): Map<Value, number> {
  const uses = new Map<Value, number>();
  const count = (value: Value): unknown => uses.set(value, (uses.get(value) ?? 0) + 1);
  for (const node of nodes) node.inputs.forEach(count);
  results.forEach(count);
  return uses;
}

const coversBase = ({ shape }: Value, { base, strides, offset }: Location): boolean =>
  offset === 0 && sizeOf(shape) === sizeOf(base.shape) && isContiguous(shape, strides);

class Resolver {
  readonly nodes: Node[] = [];
  readonly locations = new Map<Value, Location>();
  readonly #uses: Map<Value, number>;
  readonly #replacements = new Map<Value, Value>();
  /** Values that could stay in registers. A reduction's result always goes through memory. */
  readonly #producers = new Map<Value, Node>();

  constructor(uses: Map<Value, number>) {
    this.#uses = uses;
  }

  add(original: Node): void {
    const node = { ...original, inputs: original.inputs.map((input) => this.#current(input)) };
    if (node.op.kind === "concat") this.#concat(node);
    else if (node.op.kind !== "view") this.#emit(node);
    else {
      const [[input], [output]] = [node.inputs, node.outputs];
      const replacement = this.#movesToLeaves(node) ? this.#atLeaves(input, node) : this.#viewed(input, node);
      this.#replacements.set(output, replacement);
      this.#uses.set(replacement, this.#uses.get(output) ?? 0);
    }
  }

  /** A value whose buffer holds exactly the elements of `original`, in order. */
  whole(original: Value): Value {
    const value = this.#current(original);
    const location = this.locations.get(value);
    if (!location) return value;
    return coversBase(value, location) ? location.base : this.#copy(value);
  }

  #current(value: Value): Value {
    return this.#replacements.get(value) ?? value;
  }

  #emit(node: Node): Value {
    this.nodes.push(node);
    if (node.op.kind !== "reduce") for (const output of node.outputs) this.#producers.set(output, node);
    return node.outputs[0];
  }

  #copy(value: Value): Value {
    return this.#emit({
      op: copyOp,
      attrs: {},
      inputs: [value],
      outputs: [{ dtype: value.dtype, shape: value.shape }],
    });
  }

  #concat({ inputs, outputs: [base], attrs: { dim = 0 } }: Node): void {
    const strides = contiguousStrides(base.shape);
    let offset = 0;
    for (const part of inputs) {
      this.locations.set(this.#copy(part), { base, strides, offset });
      offset += part.shape[dim] * strides[dim];
    }
  }

  #locationThrough(value: Value, view: Node): Location | undefined {
    const location = locate(this.locations, value);
    const layout = definitionOf(view.op).view?.(location, value.shape, view.outputs[0].shape, view.attrs);
    return layout && { ...layout, base: location.base };
  }

  #viewed(value: Value, view: Node): Value {
    const location = this.#locationThrough(value, view);
    if (!location) return this.#viewed(this.#copy(value), view);
    const viewed = { dtype: value.dtype, shape: view.outputs[0].shape };
    if (sameShape(viewed.shape, location.base.shape) && coversBase(viewed, location)) return location.base;
    this.locations.set(viewed, location);
    return viewed;
  }

  /** Moving pays only if nothing in the expression is needed elsewhere, and a broadcast repeats only cheap work. */
  #movesToLeaves(view: Node): boolean {
    const pending = [view.inputs[0]];
    let [moved, cost] = [0, 0];
    for (const value of pending) {
      const producer = this.#producers.get(value);
      if (!producer) {
        if (!value.scalar && !this.#locationThrough(value, view)) return false;
        continue;
      }
      const shared = (this.#uses.get(value) ?? 1) > 1 && producer.op.primitive !== "full";
      if (producer.op.kind !== "map" || shared || ++moved > MAX_MOVED_NODES) return false;
      cost += costOf(applicationOf(producer));
      pending.push(...producer.inputs);
    }
    return cost < TRANSCENDENTAL_COST || sizeOf(view.outputs[0].shape) <= sizeOf(view.inputs[0].shape);
  }

  #atLeaves(value: Value, view: Node): Value {
    const producer = this.#producers.get(value);
    if (!producer) return value.scalar ? value : this.#viewed(value, view);
    const inputs = producer.inputs.map((input) => this.#atLeaves(input, view));
    return this.#emit({
      ...producer,
      inputs,
      outputs: [{ dtype: value.dtype, shape: view.outputs[0].shape }],
    });
  }
}
