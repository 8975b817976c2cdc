/// <reference lib="esnext.disposable" preserve="true" />
import type { DType, Item, Numeric, TypedArray } from "./dtype.js";
import { elementReader } from "./element.js";
import { OpfuseError, show } from "./errors.js";
import type { Attrs, Op, OpDefinition } from "./op.js";
import type { Piped } from "./pipe.js";
import type { LateNumber } from "./scalar.js";
import { type Shape, sizeOf } from "./shape.js";

/** One application of an op. Each of its results is a tensor that points back here. */
export interface Call {
  readonly op: OpDefinition;
  readonly attrs: Attrs;
  readonly inputs: readonly Tensor[];
  readonly results: readonly TensorType[];
}

export interface TensorType {
  readonly dtype: DType;
  readonly shape: Shape;
}

/** The device memory behind a resident tensor, as its executor manages it. */
export interface Residence {
  read(): Promise<TypedArray>;
  dispose(): void;
}

export type Source =
  | { readonly kind: "host"; readonly data: TypedArray }
  | { readonly kind: "resident"; readonly residence: Residence }
  | { readonly kind: "number"; readonly value: Numeric | LateNumber }
  | { readonly kind: "parameter"; readonly owner: object; readonly index: number }
  | { readonly kind: "result"; readonly call: Call; readonly index: number };

export let sourceOf: (tensor: Tensor) => Source;

/** An immutable value in a graph. It owns nothing, and nothing runs until it is evaluated. */
export class Tensor<D extends DType = DType> {
  readonly dtype: D;
  readonly shape: Shape;
  // Private, so that printing or comparing a tensor never walks its graph.
  readonly #source: Source;

  constructor(dtype: D, shape: Shape, source: Source) {
    this.dtype = dtype;
    this.shape = Object.freeze(shape);
    this.#source = source;
    Object.freeze(this);
  }

  /** `f(this, ...args)`, so that a chain of ops reads in the order that it runs: `x.pipe(exp).pipe(sum, 0)`. */
  pipe<Self, F extends { readonly op: Op }, Takes extends unknown[], const Args extends Takes, Result>(
    this: Self,
    f: F & ((x: Self, ...args: Takes) => Result),
    ...args: Args
  ): Piped<F, [Self, ...Args], Result>;
  /** `f(this, ...args)`, for any function of a tensor. */
  pipe<Self, Args extends unknown[], Result>(
    this: Self,
    f: (x: Self, ...args: Args) => Result,
    ...args: Args
  ): Result;
  pipe(f: (...args: unknown[]) => unknown, ...args: unknown[]): unknown {
    if (typeof f === "function") return f(this, ...args);
    throw new OpfuseError(
      "CONFIG",
      `pipe: expected a function, got ${show(f)}. Pass the op itself, then its other arguments: x.pipe(sum, 0).`,
    );
  }

  static {
    sourceOf = (tensor) => tensor.#source;
  }
}

export type Nested<T> = T | Nested<T>[];

/** A tensor whose elements are in JavaScript's memory. */
export class HostTensor<D extends DType = DType> extends Tensor<D> {
  constructor(dtype: D, shape: Shape, data: TypedArray<D>) {
    super(dtype, shape, { kind: "host", data });
  }

  /** The elements in row-major order. Half types are given as their bits. */
  get data(): TypedArray<D> {
    return (sourceOf(this) as Extract<Source, { kind: "host" }>).data as TypedArray<D>;
  }

  toArray(): Nested<Item<D>> {
    const read = itemReader(this);
    let next = 0;
    const nest = (dim: number): Nested<Item<D>> =>
      dim === this.shape.length ? read(next++) : Array.from({ length: this.shape[dim] }, () => nest(dim + 1));
    return nest(0);
  }

  item(): Item<D> {
    if (sizeOf(this.shape) === 1) return itemReader(this)(0);
    throw new OpfuseError(
      "SHAPE",
      `item: shape ${show(this.shape)} has ${sizeOf(this.shape)} elements, not one. Use toArray() or data.`,
    );
  }
}

function itemReader<D extends DType>({ data, dtype, shape }: HostTensor<D>): (index: number) => Item<D> {
  checkStillWhole(data, sizeOf(shape));
  const read = elementReader(data, dtype);
  return (dtype === "bool" ? (index: number) => read(index) === 1 : read) as (index: number) => Item<D>;
}

/** A caller can detach or resize an array at any time after handing it over. */
export function checkStillWhole(data: TypedArray, length: number): void {
  if (data.length === length) return;
  throw new OpfuseError(
    "SHAPE",
    `An array of ${length} elements now has ${data.length}: its buffer was transferred or resized. ` +
      "Leave borrowed and out arrays alone while they are in use.",
  );
}

/** A tensor that stays on its executor's device until it is disposed. */
export class ResidentTensor<D extends DType = DType> extends Tensor<D> {
  readonly #residence: Residence;

  constructor(dtype: D, shape: Shape, residence: Residence) {
    super(dtype, shape, { kind: "resident", residence });
    this.#residence = residence;
  }

  async read(): Promise<HostTensor<D>> {
    return new HostTensor(this.dtype, this.shape, (await this.#residence.read()) as TypedArray<D>);
  }

  dispose(): void {
    this.#residence.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

export const isTensor = (value: unknown): value is Tensor => value instanceof Tensor;

export function checkTensor(who: string, value: unknown): Tensor {
  if (value instanceof Tensor) return value;
  const remedy =
    typeof value === "object" && value !== null && "indices" in value
      ? "Pick its .values or .indices."
      : "Make one with tensor().";
  throw new OpfuseError("DTYPE", `${who}: expected a tensor, got ${show(value)}. ${remedy}`);
}

export function applyOp(
  op: OpDefinition,
  inputs: readonly Tensor[],
  attrs: Attrs,
  results: readonly TensorType[],
): Tensor[] {
  const call: Call = { op, attrs, inputs, results };
  return results.map(({ dtype, shape }, index) => new Tensor(dtype, shape, { kind: "result", call, index }));
}
