// What the readers of a tensor send back to it, and how that is added up.
import type { Tensor } from "@opfuse/core";
import type { TensorType } from "@opfuse/core/internal";
import { add, concat } from "@opfuse/ops";
import { constant } from "@opfuse/ops/internal";

/** A cotangent for a run of positions along one axis, and zero elsewhere. */
export interface Patch {
  readonly dim: number;
  readonly start: number;
  readonly values: Tensor;
}

/** Nothing stands for zeros that no value could change. */
export type Cotangent = Tensor | undefined;

export function total(terms: readonly Cotangent[]): Cotangent {
  return terms.reduce((a, b) => (a && b ? add(a, b) : (a ?? b)), undefined);
}

const endOf = ({ dim, start, values }: Patch): number => start + values.shape[dim];

/** Patches in order along `dim` that do not overlap, with zeros between them. */
function quilt(patches: readonly Patch[], { dtype, shape }: TensorType): Tensor {
  const [{ dim }] = patches;
  const pieces: Tensor[] = [];
  let filled = 0;
  const fillTo = (position: number): unknown =>
    position > filled && pieces.push(constant(0, dtype, shape.with(dim, position - filled)));
  for (const patch of patches) {
    fillTo(patch.start);
    pieces.push(patch.values);
    filled = endOf(patch);
  }
  fillTo(shape[dim]);
  return pieces.length > 1 ? concat(pieces, dim) : pieces[0];
}

/** Patches share as few tensors as they can, or a loop that selects each row in turn would cost the square of them. */
export function totalOfPatches(patches: readonly Patch[], type: TensorType): Cotangent {
  const layers: Patch[][] = [];
  for (const patch of patches.toSorted((a, b) => a.start - b.start || endOf(a) - endOf(b))) {
    const lastOf = (layer: readonly Patch[]): Patch => layer[layer.length - 1];
    const alongIt = layers.filter(([{ dim }]) => dim === patch.dim);
    const same = alongIt.find(
      (layer) => lastOf(layer).start === patch.start && endOf(lastOf(layer)) === endOf(patch),
    );
    const free = alongIt.find((layer) => endOf(lastOf(layer)) <= patch.start);
    if (same) same.push({ ...patch, values: add((same.pop() as Patch).values, patch.values) });
    else if (free) free.push(patch);
    else layers.push([patch]);
  }
  return total(layers.map((layer) => quilt(layer, type)));
}
