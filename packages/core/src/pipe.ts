// The type of `x.pipe(op, ...args)`.
//
// TypeScript infers through a generic function only if its type is nothing else, and an op's is an intersection. It
// does check such a function against a signature, though, so the result's dtype is found by ruling out the others.
import type { DType } from "./dtype.js";
import type { Tensor } from "./tensor.js";

type Returning<Args extends unknown[], Key, D extends DType> = (
  ...args: Args
) => [Key] extends [never] ? Tensor<D> : Record<Key & PropertyKey, Tensor<D>>;

/** The dtypes that `F` may return, under `Key` if it returns several tensors. */
type Possible<F, Args extends unknown[], Key> = {
  [D in DType]: F extends Returning<Args, Key, Exclude<DType, D>> ? never : D;
}[DType];

/** All are ruled out if `F` returns whichever is asked of it. */
type OrElse<D extends DType, Wide extends DType> = [D] extends [never] ? Wide : Extract<Wide, D>;

/** What the op `F` returns for `Args`, where `Result` is what it returns for any arguments. */
export type Piped<F, Args extends unknown[], Result> = [Result] extends [Tensor<infer Wide>]
  ? Tensor<OrElse<Possible<F, Args, never>, Wide>>
  : {
      [Key in keyof Result]: Result[Key] extends Tensor<infer Wide>
        ? Tensor<OrElse<Possible<F, Args, Key>, Wide>>
        : Result[Key];
    };
