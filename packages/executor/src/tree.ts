// Trees of results, and their flat form.
import type { HostTensor, ResidentTensor, Tensor, TypedArray } from "@opfuse/core";
import { checkTensor, mapTree } from "@opfuse/core/internal";

export type OnHost<T> =
  T extends Tensor<infer D> ? HostTensor<D> : { -readonly [Key in keyof T]: OnHost<T[Key]> };

export type OnDevice<T> =
  T extends Tensor<infer D> ? ResidentTensor<D> : { -readonly [Key in keyof T]: OnDevice<T[Key]> };

/** Arrays to write results into. A branch that is left out gets new ones. */
export type OutArrays<T> =
  T extends Tensor<infer D> ? TypedArray<D> : { readonly [Key in keyof T]?: OutArrays<T[Key]> };

interface FlatTree {
  readonly tensors: readonly Tensor[];
  /** The tree, with each tensor replaced by its index. */
  readonly skeleton: unknown;
}

export function flatten(who: string, tree: unknown): FlatTree {
  const tensors: Tensor[] = [];
  return { tensors, skeleton: mapTree(tree, (leaf) => tensors.push(checkTensor(who, leaf)) - 1) };
}

export function unflatten(skeleton: unknown, tensors: readonly Tensor[]): unknown {
  if (typeof skeleton === "number") return tensors[skeleton];
  return mapTree(skeleton, (index) => tensors[index as number]);
}
