// Trees: arrays and plain objects, nested in any way, with something else at the leaves.
import {
  type HostTensor,
  OpfuseError,
  type ResidentTensor,
  type Tensor,
  type TypedArray,
} from "@opfuse/core";
import { checkTensor, isPlainObject } from "@opfuse/core/internal";

/** Constrains `T` to tensors in arrays and objects. Unlike an index signature, this admits interfaces. */
export type Tree<T> = T extends Tensor
  ? Tensor
  : T extends object
    ? { readonly [Key in keyof T]: Tree<T[Key]> }
    : Tensor;

export type OnHost<T> =
  T extends Tensor<infer D> ? HostTensor<D> : { -readonly [Key in keyof T]: OnHost<T[Key]> };

export type OnDevice<T> =
  T extends Tensor<infer D> ? ResidentTensor<D> : { -readonly [Key in keyof T]: OnDevice<T[Key]> };

/** Arrays to write results into. A branch that is left out gets new ones. */
export type OutArrays<T> =
  T extends Tensor<infer D> ? TypedArray<D> : { readonly [Key in keyof T]?: OutArrays<T[Key]> };

const MAX_DEPTH = 64;

export function mapTree(tree: unknown, change: (leaf: unknown) => unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) {
    throw new OpfuseError(
      "LIMIT",
      `A tree is nested more than ${MAX_DEPTH} deep. Check that it does not contain itself.`,
    );
  }
  if (Array.isArray(tree)) {
    const branches = new Array<unknown>(tree.length);
    for (let index = 0; index < tree.length; index++)
      branches[index] = mapTree(tree[index], change, depth + 1);
    return branches;
  }
  if (!isPlainObject(tree)) return change(tree);
  return Object.fromEntries(
    Object.entries(tree).map(([key, branch]) => [key, mapTree(branch, change, depth + 1)]),
  );
}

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
