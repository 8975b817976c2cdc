// Keeps rows in cache. A group that reads a reduction's results becomes part of the reduction's own kernel: as a later
// stage over the same rows, as work on each row's result, or as a total over all the rows. Backends opt in.
import type { Backend, DType, Layout, Node, Operand, Shape, Value } from "@opfuse/core";
import {
  bytesPerElement,
  contiguousStrides,
  type ExtendedLimits,
  isContiguous,
  type Level,
  levelOf,
  patternOf,
  resultLevelOf,
  type StagedNode,
  sameShape,
  sizeOf,
} from "@opfuse/core/internal";
import { baseOf, type LocatedGraph } from "../graph.js";
import type { Sizes } from "../guards.js";
import type { Cluster } from "./draft.js";
import { conflict, hasLongSpans, joined, type Traversal } from "./traversal.js";

/** Rows that interleave in memory are read this many at a time, or most of each cache line would go to waste. */
const INTERLEAVED_ROWS = 64;
/** Each step along such rows is on another page, and so weighs on the caches as this much of a wide table would. */
const STEP_BYTES = 1536;
/** One thread does all the stages of a row, so past this size there must be enough rows to go round. */
const SERIAL_ELEMENTS = 1 << 16;
const ENOUGH_ROWS = 8;
/** A kernel that has gained a stage may now depend on an earlier one, and can move up in turn, as in a backward pass. */
const MAX_ROUNDS = 3;

const squeezed = (shape: Shape): Shape => shape.filter((size) => size > 1);

const rowShapeOf = (shape: Shape, { reduced }: Traversal): Shape =>
  shape.map((size, dim) => (reduced?.includes(dim) ? 1 : size));

function rowsFit(
  shape: Shape,
  dtype: DType,
  { reduced = [] }: Traversal,
  { rowBytes = 0 }: ExtendedLimits,
): boolean {
  const stepsTo = (last: number): number => sizeOf(reduced.map((dim) => (dim > last ? 1 : shape[dim])));
  const strideOf = (dim: number): number => sizeOf(shape.slice(dim + 1));
  // Kernels compute in lanes of at least four bytes.
  const unit = Math.max(bytesPerElement(dtype), 4);
  const last = Math.max(...reduced);
  return (
    reduced.every((dim) => stepsTo(dim) * Math.min(unit * strideOf(dim), STEP_BYTES) <= rowBytes) &&
    stepsTo(last) * Math.min(strideOf(last), INTERLEAVED_ROWS) <=
      Math.max(SERIAL_ELEMENTS, sizeOf(shape) / ENOUGH_ROWS)
  );
}

/** Whether a layout has each row's result at every position of that row. */
function repeatsAlongRows({ strides, offset }: Layout, shape: Shape, traversal: Traversal): boolean {
  const rowShape = rowShapeOf(shape, traversal);
  const wanted = contiguousStrides(rowShape).map((stride, dim) => (rowShape[dim] > 1 ? stride : 0));
  return offset === 0 && shape.every((size, dim) => size === 1 || strides[dim] === wanted[dim]);
}

/** A shift that reads ahead may do so through the nodes before it. */
const readsElsewhere = (node: Node, value: Value): boolean =>
  (patternOf(node) === "shift" && Number(node.attrs.by) < 0) ||
  ((node.op.kind === "gather" || patternOf(node) === "shift") && node.inputs[0] === value);

export function mergeStages(
  clusters: readonly Cluster[],
  graph: LocatedGraph,
  backends: readonly Backend[],
): readonly Cluster[] {
  let current = clusters;
  for (let round = 0; round < MAX_ROUNDS && current.length > 1; round++) {
    const merger = new Merger(current, graph, backends);
    for (const cluster of current) merger.add(cluster);
    const before = current.length;
    current = merger.finish();
    if (current.length === before) break;
  }
  return clusters.length === 1 ? clusters : withReasons(current);
}

/** Merging can leave a kernel's reasons behind, or put it last. */
function withReasons(clusters: readonly Cluster[]): Cluster[] {
  return clusters.map((cluster, index) => {
    if (index === clusters.length - 1) return { ...cluster, cuts: new Map() };
    if (cluster.cuts.size > 0) return cluster;
    const { op, outputs } = cluster.nodes[cluster.nodes.length - 1];
    return {
      ...cluster,
      cuts: new Map([[outputs[0], `${op.name}: the kernels after it work on other rows`]]),
    };
  });
}

class Merger {
  readonly #merged: Cluster[] = [];
  /** For each buffer, the last of `#merged` that writes it. */
  readonly #writers = new Map<Value, number>();
  /** For each buffer, how many operands and results still need it in memory. */
  readonly #readers = new Map<Value, number>();
  /** When each of `#merged` runs that needs no other and hosts nothing, such as an `arange`. It can run any earlier. */
  readonly #turns = new Map<number, number>();

  constructor(
    clusters: readonly Cluster[],
    private readonly graph: LocatedGraph,
    private readonly backends: readonly Backend[],
  ) {
    for (const result of graph.results) this.#count(result, 1);
    for (const { inputs } of clusters) for (const operand of inputs) this.#count(this.#base(operand), 1);
  }

  #base({ value }: Operand): Value {
    return baseOf(this.graph, value);
  }

  #count(base: Value, change: number): void {
    this.#readers.set(base, (this.#readers.get(base) ?? 0) + change);
  }

  /** The only kernel that a group can move up to is the last that it depends on, of those that stay in place. */
  add(guest: Cluster): void {
    const needed = guest.inputs.flatMap((operand) => this.#writers.get(this.#base(operand)) ?? []);
    const last = Math.max(-1, ...needed.filter((writer) => !this.#turns.has(writer)));
    const shared = guest.inputs.filter((operand) => this.#writers.get(this.#base(operand)) === last);
    const level = last < 0 ? undefined : this.#levelIn(this.#merged[last], guest, shared);
    const merged = level && this.#merge(this.#merged[last], guest, shared, level);
    const index = merged ? last : this.#merged.length;
    if (merged) for (const operand of shared) this.#count(this.#base(operand), -1);
    this.#merged[index] = merged ?? guest;
    for (const writer of needed)
      if ((this.#turns.get(writer) ?? -1) > index) this.#turns.set(writer, index - 0.5);
    const fillsConcat = guest.outputs.some((operand) => operand.value !== this.#base(operand));
    if (needed.length === 0 && !guest.traversal.reduced && !fillsConcat) this.#turns.set(index, index);
    for (const operand of guest.outputs) {
      const base = this.#base(operand);
      this.#writers.set(base, Math.max(index, this.#writers.get(base) ?? 0));
    }
  }

  /** The level at which `guest` can run inside `host`, whose results it reads through `shared`. */
  #levelIn(host: Cluster, guest: Cluster, shared: readonly Operand[]): Level | undefined {
    const limits: ExtendedLimits = this.backends[host.device].limits;
    const canHost = limits.rowBytes !== undefined && host.traversal.reduced && !host.alone;
    if (!canHost || guest.device !== host.device || guest.alone) return undefined;
    // A concat has no node of its own, and so no level.
    const levels = shared.map((operand) => {
      const writer = host.nodes.find(({ outputs }) => outputs.includes(this.#base(operand)));
      return writer && resultLevelOf(writer);
    });

    const { guards } = this.graph;
    const { traversal } = host;
    const isInPlace = ({ value }: Operand): boolean =>
      guards.ask((sizes) => {
        const { strides, offset } = sizes.layout(value);
        return offset === 0 && isContiguous(sizes.shape(value.shape), strides);
      });
    if (sameShape(guest.shape, host.shape) && !sameShape(host.shape, rowShapeOf(host.shape, traversal))) {
      const isAtHand = (operand: Operand, index: number): boolean => {
        const { value } = operand;
        if (guest.nodes.some((node) => readsElsewhere(node, value))) return false;
        const readAt = levelOf(guest.nodes.find(({ inputs }) => inputs.includes(value)) as Node);
        if (readAt !== "element") return readAt === levels[index] && isInPlace(operand);
        return levels[index] === "row"
          ? guards.ask((sizes) => repeatsAlongRows(sizes.layout(value), sizes.shape(host.shape), traversal))
          : levels[index] === "element" && value === this.#base(operand);
      };
      const fits =
        guards.ask((sizes) => rowsFit(sizes.shape(host.shape), shared[0].value.dtype, traversal, limits)) &&
        !conflict(host.traversal, guest.traversal, host.shape, limits) &&
        !hasLongSpans(joined(host.traversal, guest.traversal), host.shape, limits);
      const worksOnRows = levels.includes("row") || guest.traversal.reduced;
      return fits && worksOnRows && shared.every(isAtHand) ? "element" : undefined;
    }

    const [level] = levels;
    const hasItsShape = (sizes: Sizes): boolean => {
      const shape = level === "row" ? rowShapeOf(sizes.shape(host.shape), traversal) : [];
      return sameShape(squeezed(sizes.shape(guest.shape)), squeezed(shape));
    };
    const takesTotal =
      level === "row" && limits.totals === true && sizeOf(rowShapeOf(guest.shape, guest.traversal)) === 1;
    const fits =
      level !== "element" &&
      levels.every((each) => each === level) &&
      guest.nodes.every((node: StagedNode) => node.level === undefined) &&
      guards.ask(hasItsShape) &&
      guest.nodes.every(({ op }) => op.kind === "map" || (op.kind === "reduce" && takesTotal));
    return fits && shared.every(isInPlace) ? level : undefined;
  }

  /** Nothing, if the kernel would be past the backend's limits. */
  #merge(host: Cluster, guest: Cluster, shared: readonly Operand[], level: Level): Cluster | undefined {
    const { limits } = this.backends[host.device];
    const bases = new Map(shared.map((operand) => [operand.value, this.#base(operand)]));
    const inputs = [
      ...host.inputs,
      ...guest.inputs.filter(({ value }) => !bases.has(value) && !host.inputs.some((x) => x.value === value)),
    ];
    const isStillRead = (output: Operand): boolean =>
      (this.#readers.get(this.#base(output)) ?? 0) >
      shared.filter((operand) => this.#base(operand) === output.value).length;
    const outputs = [...host.outputs.filter(isStillRead), ...guest.outputs];
    const cost = host.cost + guest.cost;
    const writesTwice = new Set(outputs.map((output) => this.#base(output))).size < outputs.length;
    if (cost > limits.cost || inputs.length + outputs.length > limits.operands || writesTwice)
      return undefined;

    const moved = guest.nodes.map(
      (node: StagedNode): StagedNode => ({
        ...node,
        level: node.level ?? level,
        inputs: node.inputs.map((input) => bases.get(input) ?? input),
      }),
    );
    return {
      ...host,
      nodes: [...host.nodes, ...moved],
      inputs,
      outputs,
      cuts: new Map([
        ...[...host.cuts].filter(([value]) => outputs.some((output) => output.value === value)),
        ...guest.cuts,
      ]),
      cost,
      traversal: level === "element" ? joined(host.traversal, guest.traversal) : host.traversal,
    };
  }

  finish(): Cluster[] {
    const turnOf = (index: number): number => this.#turns.get(index) ?? index;
    return [...this.#merged.keys()].sort((a, b) => turnOf(a) - turnOf(b)).map((index) => this.#merged[index]);
  }
}
