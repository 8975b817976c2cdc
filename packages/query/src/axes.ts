// Follows a table's rows, columns and groups through a graph, node by node. A size alone never gives an axis labels.
import { isTensor, type Shape, type Tensor } from "@opfuse/core";
import {
  type Call,
  definitionOf,
  isGrouped,
  isPlainObject,
  postOrder,
  sizeOf,
  sourceOf,
} from "@opfuse/core/internal";
import { type AxisLabels, type Dimension, type Dimensions, type Groups, levelOf } from "./dimensions.js";

/** Position `i` of the axis is position `start + i * step` of the dimension. */
export interface Stretch {
  readonly dimension: Dimension;
  readonly start: number;
  readonly step: number;
}

/** A `free` axis has no labels, and takes those that it meets. A `lost` one had some, and was sorted or mixed. */
export type Axis = Stretch | "free" | "lost";

export const isStretch = (axis: Axis | undefined): axis is Stretch => typeof axis === "object";

const whole = (dimension: Dimension | undefined): Axis =>
  dimension ? { dimension, start: 0, step: 1 } : "free";

const disordered = (axis: Axis): Axis => (axis === "free" ? axis : "lost");

export function labelsOf({ dimension: { kind, levels }, start, step }: Stretch, size: number): AxisLabels {
  return {
    kind,
    size,
    levels: levels.map((level) => levelOf(level, level, (position) => level.idAt(start + position * step))),
  };
}

export function callOf(tensor: Tensor): Call | undefined {
  const source = sourceOf(tensor);
  return source.kind === "result" ? source.call : undefined;
}

/** An axis survives if it has the same size, with as many elements before it. */
function reshaped(axes: readonly Axis[], from: Shape, to: Shape): Axis[] {
  const placesIn = (shape: Shape): string[] =>
    shape.map((size, dim) => `${sizeOf(shape.slice(0, dim))} ${size}`);
  const [before, after] = [from, to].map(placesIn);
  return after.map((place, dim) => {
    const sources = axes.filter((_, at) => before[at] === place);
    if (to[dim] !== 1) return sources[0] ?? (axes.every((axis) => axis === "free") ? "free" : "lost");
    // Neighbours of size 1 have the same place, so only one that is alone in having labels can be told.
    const labelled = sources.filter(isStretch);
    const isAlone = after.indexOf(place) === after.lastIndexOf(place);
    return labelled.length === 1 && isAlone ? labelled[0] : "free";
  });
}

/** The parts keep their labels if they lie as they did in the table, as a `diff` does once it is padded. */
function joined(parts: readonly Axis[], sizes: readonly number[]): Axis {
  let size = 0;
  const extended = parts.map((part, at) => {
    const axis = isStretch(part) ? { ...part, start: part.start - size * part.step } : part;
    size += sizes[at];
    return axis;
  });
  const [first = "free", ...others] = extended.filter((axis) => axis !== "free");
  if (!isStretch(first)) return first;
  const { dimension, start, step } = first;
  const fits = [start, start + (size - 1) * step].every((end) => end >= 0 && end < dimension.size);
  return fits && others.every((axis) => isSameAxis(axis, first)) ? first : "lost";
}

const isSameAxis = (a: Axis, b: Axis): boolean =>
  isStretch(a) && isStretch(b) && a.dimension === b.dimension && a.start === b.start && a.step === b.step;

export class Axes {
  /** Where a position was combined with another of its own dimension, as in `diff`. */
  readonly lags: Stretch[] = [];
  /** Where the last position of a dimension was picked out. */
  readonly lasts: Stretch[] = [];
  /** Whole dimensions with different labels that were combined by position. */
  readonly clashes: [Dimension, Dimension][] = [];
  readonly #axes = new Map<Tensor, readonly Axis[]>();

  constructor(private readonly dimensions: Dimensions) {
    for (const [tensor, list] of dimensions.ofInputs) this.#axes.set(tensor, list.map(whole));
  }

  of(root: Tensor): readonly Axis[] {
    postOrder(
      [root],
      (tensor) => callOf(tensor)?.inputs ?? [],
      (tensor) => this.#axes.has(tensor),
      (tensor) => {
        const call = callOf(tensor);
        const axes = call && call.inputs.length > 0 ? this.#through(call, tensor.shape) : [];
        this.#axes.set(
          tensor,
          tensor.shape.map((_, dim) => axes[dim] ?? "free"),
        );
      },
    );
    return this.#axes.get(root) as readonly Axis[];
  }

  /** A gradient has the axes of the input that it is for, however it is computed. */
  mirror(gradient: Tensor, source: Tensor): void {
    const [known, axes] = [this.#axes.get(gradient), this.of(source)];
    // Two inputs can have one tensor as their gradient.
    const agreed = (axis: Axis, dim: number): Axis =>
      !known || known[dim] === axis || isSameAxis(known[dim], axis) ? axis : "lost";
    if (!this.dimensions.ofInputs.has(gradient)) this.#axes.set(gradient, axes.map(agreed));
  }

  /** The column whose ids these are, under any views and casts. */
  groupsOf(ids: Tensor): Groups | undefined {
    const call = callOf(ids);
    if (!call) return this.dimensions.groups.get(ids);
    return call.op.kind === "view" || call.op.primitive === "cast"
      ? this.groupsOf(call.inputs[0])
      : undefined;
  }

  /** Those that a call's `by` names. */
  groupsIn({ by }: Readonly<Record<string, unknown>>): Groups | undefined {
    return isPlainObject(by) && isTensor(by.ids) ? this.groupsOf(by.ids) : undefined;
  }

  #through(call: Call, shape: Shape): readonly Axis[] {
    const { attrs, inputs } = call;
    const op = definitionOf(call.op);
    const { dim = 0, dims = [] } = attrs;
    const all = inputs.map((input) => this.#axes.get(input) as readonly Axis[]);
    const [first] = all;
    /** What the inputs agree on, but for `along` at `dim`. Numbers, and the vector of ids, have another rank. */
    const merged = (along?: Axis): Axis[] =>
      shape.map((size, axis) => {
        if (along && axis === dim) return along;
        const candidates = all.filter((axes) => axes.length === shape.length).map((axes) => axes[axis]);
        return candidates.reduce((a, b) => this.#meet(a, b, size), "free");
      });
    const indexedBy = (ids: Tensor, size = shape[dim]): Axis => {
      const dimension = this.groupsOf(ids)?.dimension;
      return whole(dimension?.size === size ? dimension : undefined);
    };

    // The ids may be of another table's rows.
    if (isGrouped(op)) this.#meet(first[dim], all[all.length - 1][0], inputs[0].shape[dim]);

    switch (op.routine ?? op.pattern ?? op.kind) {
      case "view":
        return this.#viewed(call, first, shape);
      case "map":
      case "scan":
      case "window":
      case "shift":
      case "scanBy":
      case "windowBy":
      case "shiftBy":
      case "rank":
        return merged();
      case "reduce":
        return merged().map((axis, at) => (dims.includes(at) ? "free" : axis));
      case "reduceBy":
        return merged(indexedBy(inputs[inputs.length - 1]));
      case "sort":
      case "topk":
      case "select":
        return merged(disordered(first[dim]));
      case "selectBy":
        this.#meet(first[dim], all[1][dim], inputs[0].shape[dim]);
        return first.with(dim, indexedBy(inputs[1], inputs[2].shape[dim]));
      case "gather":
        return merged(all[1][dim] === "free" ? disordered(first[dim]) : all[1][dim]);
      case "searchsorted":
        return merged(all[1][dim]);
      case "scatter":
        return merged(first[dim] === "free" ? indexedBy(inputs[1]) : first[dim]);
      case "concat":
        return merged(
          joined(
            all.map((axes) => axes[dim]),
            inputs.map((input) => input.shape[dim]),
          ),
        );
      case "matmul":
        return shape.map((size, axis) =>
          axis < dim ? this.#meet(first[axis], all[1][axis], size) : all[axis === dim ? 0 : 1][axis],
        );
      default:
        return shape.map(() => (all.flat().every((axis) => axis === "free") ? "free" : "lost"));
    }
  }

  #viewed({ op, attrs, inputs: [input] }: Call, axes: readonly Axis[], shape: Shape): readonly Axis[] {
    const added = shape.length - input.shape.length;
    const source = callOf(input);
    // Only the reshape that parts the groups from their places reads such a result.
    if (source && definitionOf(source.op).routine === "selectBy")
      return axes.toSpliced((source.attrs.dim ?? 0) + 1, 0, "free");
    if (op.name === "reshape") return reshaped(axes, input.shape, shape);
    if (op.name === "permute") return (attrs.dims ?? []).map((dim) => axes[dim]);
    if (op.name === "broadcastTo")
      return shape.map((size, dim) => (input.shape[dim - added] === size ? axes[dim - added] : "free"));

    const { dim, start, step } = attrs as { dim: number; start: number; step: number };
    const axis = axes[dim];
    if (!isStretch(axis)) return axes;
    if (start > 0 && start === input.shape[dim] - 1 && shape[dim] === 1) this.lasts.push(axis);
    return axes.with(dim, { ...axis, start: axis.start + start * axis.step, step: axis.step * step });
  }

  #meet(a: Axis, b: Axis, size: number): Axis {
    if (a === "free" || isSameAxis(a, b)) return b;
    if (b === "free") return a;
    if (!isStretch(a) || !isStretch(b)) return "lost";
    if (a.dimension !== b.dimension) {
      const isWhole = ({ dimension, step }: Stretch): boolean => step === 1 && dimension.size === size;
      if (isWhole(a) && isWhole(b)) this.clashes.push([a.dimension, b.dimension]);
      return "lost";
    }
    if (a.step !== b.step || size === 1) return "lost";
    // As in pandas, a difference has the label of its later operand.
    this.lags.push(a);
    return (b.start - a.start) * a.step > 0 ? b : a;
  }
}
