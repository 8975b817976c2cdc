/// <reference lib="esnext.disposable" preserve="true" />
import type { BackendFactory, BackendInfo, Scalar } from "@opfuse/core";
import type { Explanation } from "./explain.js";
import type { MemoryUse } from "./pool.js";
import type { OnDevice, OnHost, OutArrays, Tree } from "./tree.js";

export interface ExecutorOptions {
  /** A list is tried in order. */
  backend: BackendFactory | readonly BackendFactory[];
  /** Runs the ops that `backend` lacks. */
  fallback?: BackendFactory | false;
  /** `false` runs one op per kernel. */
  fuse?: boolean;
}

export interface EvaluateOptions<T = unknown, Resident extends boolean = boolean> {
  /** Leaves the results on the device. */
  resident?: Resident;
  /** Typed arrays to write the results into, in the shape of the tree. */
  out?: OutArrays<T>;
  signal?: AbortSignal;
}

export type Evaluated<T, Resident extends boolean> = Resident extends true ? OnDevice<T> : OnHost<T>;

/** A traced function's parameters as its callers see them: numbers in place of scalars. */
type Supplied<T> = T extends Scalar
  ? number | bigint
  : T extends { readonly dtype: unknown; readonly shape: unknown }
    ? T
    : { [Key in keyof T]: Supplied<T[Key]> };

type SuppliedList<Args extends unknown[]> = { [Index in keyof Args]: Supplied<Args[Index]> };

export interface Compiled<Args extends unknown[], T, Resident extends boolean = false> {
  /** Runs the graph on these arguments. */
  (...args: SuppliedList<Args>): Promise<Evaluated<T, Resident>>;
  /** The same, with `evaluate`'s options. */
  run<R extends boolean = Resident>(
    args: SuppliedList<Args>,
    options?: EvaluateOptions<T, R>,
  ): Promise<Evaluated<T, NoInfer<R>>>;
}

export interface Executor {
  /** What was opened. It never changes. */
  readonly backend: BackendInfo;

  /** Computes a tensor, or arrays and objects of tensors. The same structure comes back. */
  evaluate<const T, Resident extends boolean = false>(
    tree: T & Tree<T>,
    options?: EvaluateOptions<NoInfer<T>, Resident>,
  ): Promise<Evaluated<T, NoInfer<Resident>>>;

  /** Traces `fn` once for each signature: shapes, dtypes, and whether each number is whole. */
  compile<Args extends unknown[], const T, Resident extends boolean = false>(
    fn: (...args: Args) => T & Tree<T>,
    options?: { resident?: Resident },
  ): Compiled<Args, T, NoInfer<Resident>>;

  /** The plan, without running it. */
  explain<const T>(tree: T & Tree<T>): Explanation;

  /** Waits for all the work accepted so far. */
  synchronize(): Promise<void>;

  /** What the backend's buffers hold. Host tensors are not counted. */
  memory(): MemoryUse;

  /** Lets accepted work finish, then releases everything, resident tensors included. */
  dispose(): Promise<void>;
  /** `dispose()`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
}
