// Views cost nothing: they become strides. A view of a small elementwise expression moves to that expression's
// leaves, so that it still fuses, and so does a gather of a few elements. Concat becomes one copy into each part of its result.
import type { Layout, Node, Value } from "@opfuse/core";
import {
  applicationOf,
  contiguousStrides,
  costOf,
  definitionOf,
  fusesWithNothing,
  isContiguous,
  sameShape,
  sizeOf,
  stridesAround,
  TRANSCENDENTAL_COST,
} from "@opfuse/core/internal";
import { copyOp } from "@opfuse/ops/internal";
import type { Graph, LocatedGraph, Location } from "../graph.js";
import type { Guards } from "../guards.js";

/** Bounds the work for each view, which keeps the pass linear and its recursion shallow. */
const MAX_MOVED_NODES = 24;
/** From this many elements, repeating a division or a root at each costs more than storing its results. */
const MANY_DIVISIONS = 2 ** 15;
/** A gather that picks at most one element in so many computes those alone. */
const SPARSE_PICKS = 16;

export function resolveViews(graph: Graph, guards: Guards): LocatedGraph {
  const resolver = new Resolver(graph, guards);
  for (const node of graph.nodes) resolver.add(node);
  const results = graph.results.map((value) => resolver.whole(value));
  return { inputs: graph.inputs, nodes: resolver.nodes, results, locations: resolver.locations, guards };
}

function countUses({ nodes, results }: Graph): Map<Value, number> {
  const uses = new Map<Value, number>();
  const count = (value: Value): unknown => uses.set(value, (uses.get(value) ?? 0) + 1);
  for (const node of nodes) node.inputs.forEach(count);
  results.forEach(count);
  return uses;
}

class Resolver {
  readonly nodes: Node[] = [];
  readonly locations = new Map<Value, Location>();
  readonly #uses: Map<Value, number>;
  /** A routine reads memory whatever happens, so moving its views would only store more. */
  readonly #readByRoutines: Set<Value>;
  readonly #replacements = new Map<Value, Value>();
  /** Values that could stay in registers. A reduction's result always goes through memory. */
  readonly #producers = new Map<Value, Node>();

  constructor(
    graph: Graph,
    private readonly guards: Guards,
  ) {
    this.#uses = countUses(graph);
    this.#readByRoutines = new Set(graph.nodes.filter(fusesWithNothing).flatMap(({ inputs }) => inputs));
  }

  add(original: Node): void {
    const node = { ...original, inputs: original.inputs.map((input) => this.#current(input)) };
    if (node.op.kind === "concat") this.#concat(node);
    else if (fusesWithNothing(node)) this.#routine(node);
    else if (node.op.kind === "gather" && this.#picksFromLeaves(node)) this.#gatherAtLeaves(node);
    else if (node.op.kind !== "view") this.#emit(node);
    else {
      const [[input], [output]] = [node.inputs, node.outputs];
      const viewed = (value: Value): Value => this.#viewed(value, node);
      this.#replace(
        output,
        this.#movesToLeaves(node) ? this.#atLeaves(input, output, viewed) : viewed(input),
      );
    }
  }

  #replace(original: Value, replacement: Value): void {
    this.#replacements.set(original, replacement);
    this.#uses.set(replacement, this.#uses.get(original) ?? 0);
  }

  /** A value whose buffer holds exactly the elements of `original`, in order. */
  whole(original: Value): Value {
    const value = this.#current(original);
    const location = this.locations.get(value);
    if (!location) return value;
    return this.#covers(value, location.base) ? location.base : this.#copy(value);
  }

  #covers(value: Value, base: Value): boolean {
    return this.guards.ask((sizes) => {
      const [shape, { strides, offset }] = [sizes.shape(value.shape), sizes.layout(value)];
      return (
        offset === 0 && sizeOf(shape) === sizeOf(sizes.shape(base.shape)) && isContiguous(shape, strides)
      );
    });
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

  /** An operand is copied only if three strides cannot describe it. */
  #routine(node: Node): void {
    const { dim = 0 } = node.attrs;
    const merges = (value: Value): boolean =>
      this.guards.ask(
        (sizes) => stridesAround(sizes.shape(value.shape), sizes.layout(value).strides, dim) !== undefined,
      );
    this.#emit({ ...node, inputs: node.inputs.map((input) => (merges(input) ? input : this.#copy(input))) });
  }

  #concat({ inputs, outputs: [base], attrs: { dim = 0 } }: Node): void {
    const parts = inputs.map((input) => this.#copy(input));
    for (const [index, part] of parts.entries()) {
      const before = parts[index - 1];
      const layout = this.guards.layOut(part, (sizes) => {
        const strides = contiguousStrides(sizes.shape(base.shape));
        if (!before) return { strides, offset: 0 };
        return {
          strides,
          offset: sizes.layout(before).offset + sizes.shape(before.shape)[dim] * strides[dim],
        };
      });
      this.locations.set(part, { base, ...(layout as Layout) });
    }
  }

  /** `value` as seen through `view`, if strides can express that. */
  #through(value: Value, view: Node): { viewed: Value; layout: Layout } | undefined {
    const viewed = { dtype: value.dtype, shape: view.outputs[0].shape };
    const layout = this.guards.layOut(viewed, (sizes) =>
      definitionOf(view.op).view?.(
        sizes.layout(value),
        sizes.shape(value.shape),
        sizes.shape(viewed.shape),
        sizes.attrs(view),
      ),
    );
    return layout && { viewed, layout };
  }

  #viewed(value: Value, view: Node): Value {
    const through = this.#through(value, view);
    if (!through) return this.#viewed(this.#copy(value), view);
    const { viewed, layout } = through;
    const base = this.locations.get(value)?.base ?? value;
    if (sameShape(viewed.shape, base.shape) && this.#covers(viewed, base)) return base;
    this.locations.set(viewed, { ...layout, base });
    return viewed;
  }

  /** Moving pays only if nothing in the expression is needed elsewhere, and a broadcast repeats only cheap work. */
  #movesToLeaves(view: Node): boolean {
    if (this.#readByRoutines.has(view.outputs[0])) return false;
    const pending = [view.inputs[0]];
    let [moved, cost, divides] = [0, 0, false];
    for (const value of pending) {
      const producer = this.#producers.get(value);
      if (!producer) {
        if (!value.scalar && !this.#through(value, view)) return false;
        continue;
      }
      const shared = (this.#uses.get(value) ?? 1) > 1 && producer.op.primitive !== "full";
      if (producer.op.kind !== "map" || shared || ++moved > MAX_MOVED_NODES) return false;
      cost += costOf(applicationOf(producer));
      divides ||= producer.op.primitive === "div" || producer.op.primitive === "sqrt";
      pending.push(...producer.inputs);
    }
    const [from, to] = [view.inputs[0].shape, view.outputs[0].shape];
    const worthStoring = cost >= TRANSCENDENTAL_COST ? 0 : divides ? MANY_DIVISIONS : Infinity;
    return (
      worthStoring === Infinity ||
      this.guards.ask((sizes) => {
        const size = sizeOf(sizes.shape(to));
        return size <= sizeOf(sizes.shape(from)) || size < worthStoring;
      })
    );
  }

  /** It pays even where the expression is needed elsewhere, since that need not then be stored. */
  #picksFromLeaves({ inputs: [source], outputs: [picked] }: Node): boolean {
    const pending = [source];
    let moved = 0;
    for (const value of pending) {
      const producer = this.#producers.get(value);
      if (producer && (producer.op.kind !== "map" || ++moved > MAX_MOVED_NODES)) return false;
      pending.push(...(producer?.inputs ?? []));
    }
    // Some gather must remain, to check the index.
    const hasLeaf = pending.some((value) => !value.scalar && !this.#producers.has(value));
    return (
      moved > 0 &&
      hasLeaf &&
      this.guards.ask(
        (sizes) => SPARSE_PICKS * sizeOf(sizes.shape(picked.shape)) <= sizeOf(sizes.shape(source.shape)),
      )
    );
  }

  #gatherAtLeaves(gather: Node): void {
    const [[source, index], [output]] = [gather.inputs, gather.outputs];
    const picked = (leaf: Value): Value =>
      this.#emit({ ...gather, inputs: [leaf, index], outputs: [{ dtype: leaf.dtype, shape: output.shape }] });
    this.#replace(output, this.#atLeaves(source, output, picked));
  }

  /** The expression behind `value` again, in the shape of `like`, over what `move` makes of each leaf. */
  #atLeaves(value: Value, like: Value, move: (leaf: Value) => Value): Value {
    const producer = this.#producers.get(value);
    if (!producer) return value.scalar ? value : move(value);
    const inputs = producer.inputs.map((input) => this.#atLeaves(input, like, move));
    return this.#emit({ ...producer, inputs, outputs: [{ dtype: value.dtype, shape: like.shape }] });
  }
}
