/// <reference lib="esnext.disposable" preserve="true" />
import type { BackendFactory, BackendInfo, Scalar } from "@opfuse/core";
import { aBoolean, anything, aSignal, type Tree } from "@opfuse/core/internal";
import type { Explanation } from "./planning/explain.js";
import type { MemoryUse } from "./running/pool.js";
import type { OnDevice, OnHost, OutArrays } from "./tree.js";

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

export const EVALUATE_OPTIONS = { resident: aBoolean, out: anything, signal: aSignal };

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

export interface StreamOptions {
  /** What `save()` gave, to go on from there. */
  state?: Uint8Array;
}

export interface Stream<Args extends unknown[], T> {
  /** Takes the next rows. A result with rows has this batch's, and a reduction is over all the rows so far. */
  push(...args: SuppliedList<Args>): Promise<OnHost<T>>;
  /** The same, with `evaluate`'s options last. A push that fails or is aborted leaves the state as it was. */
  push<Resident extends boolean = false>(
    ...args: [...SuppliedList<Args>, EvaluateOptions<T, Resident>]
  ): Promise<Evaluated<T, NoInfer<Resident>>>;
  /** The state after the pushes so far, for `stream(fn, { state })` on any backend. */
  save(): Promise<Uint8Array>;
  /** Frees the state, after the pushes so far. */
  dispose(): Promise<void>;
  /** `dispose()`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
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

  /** Runs `fn` on batches of rows, along axis 0, with the results of one `evaluate` over them all. */
  stream<Args extends unknown[], const T>(
    fn: (...args: Args) => T & Tree<T>,
    options?: StreamOptions,
  ): Stream<Args, T>;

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
