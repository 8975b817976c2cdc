// Turns the definition of a scan or reduction into formulas, for one dtype at a time.
import { type DType, isTensor, type Numeric, type Shape, type Tensor } from "@opfuse/core";
import {
  type Attrs,
  applyOp,
  caster,
  createOp,
  type Fold,
  type Formula,
  isFloat,
  isHalf,
  isPlainObject,
  type OpDefinition,
  saturatorTo,
  traceFormula,
} from "@opfuse/core/internal";
import {
  asTensor,
  asTuple,
  type Choices,
  type Chosen,
  type Definition,
  memoized,
  tupleError,
} from "./definition.js";
import { acceptedDTypes, type Promotion } from "./operands.js";
import { converted, filled, numberOperand } from "./structural.js";

/** One tensor, or several by name. */
export type FoldResult = Tensor | { readonly [name: string]: Tensor };

export interface FoldDefinition<C extends Choices = Choices> extends Definition<Promotion, C> {
  /** The state before any element. Infinities stand for an integer dtype's extremes. */
  readonly identity: readonly (number | bigint | boolean)[];
  /** The state of one element; by default `[x]`. `position` is its int32 index among the folded elements. */
  lift?(x: Tensor, context: { position: Tensor<"int32">; options: Chosen<C> }): readonly (Tensor | number)[];
  /** Joins the states of two neighbouring stretches. It must be associative. */
  combine(earlier: Tensor[], later: Tensor[], options: Chosen<C>): readonly Tensor[];
  /** `combine` rounds, so float elements arrive as float64 where the backend has it. Results are rounded back. */
  readonly rounds?: boolean;
}

/** The general form: any number of inputs, and a count for every `finish`. */
export interface FoldParts extends Omit<FoldDefinition, "lift"> {
  readonly arity: number;
  readonly settlesAt?: boolean;
  lift(inputs: Tensor[], context: { position: Tensor<"int32">; options: Chosen<Choices> }): unknown;
  finish?(state: Tensor[], context: { count: Tensor<"int32">; options: Chosen<Choices> }): FoldResult;
}

export const withOneInput = (definition: FoldDefinition & Pick<FoldParts, "finish">): FoldParts => ({
  ...definition,
  arity: 1,
  lift: ([x], context) => (definition.lift ? definition.lift(x, context) : [x]),
});

interface NamedFold extends Fold {
  /** The keys of the result, unless it is a lone tensor. */
  readonly names?: readonly string[];
}

/** A scan or reduction, with the ways to apply it. */
export class FoldOp {
  readonly op: OpDefinition;
  readonly #parts: FoldParts;
  readonly #traced = memoized((dtype: DType, options: Attrs, wide: boolean) =>
    this.#trace(dtype, options, wide),
  );

  constructor(kind: "scan" | "reduce", signature: string, parts: FoldParts) {
    const { name, summary = "", promotion = "common" } = parts;
    this.#parts = parts;
    this.op = createOp({
      name,
      summary,
      signature,
      kind,
      dtypes: acceptedDTypes(promotion),
      fold: this.#fold,
    });
  }

  /** Makes the node, whose results have `shape`, and passes each of them through `adjust`. */
  apply(
    inputs: readonly Tensor[],
    attrs: Attrs,
    shape: Shape,
    adjust: (result: Tensor) => Tensor,
  ): FoldResult {
    const { finish, names } = this.#fold(inputs[0].dtype, attrs, false);
    const results = applyOp(
      this.op,
      inputs,
      attrs,
      finish.resultDTypes.map((dtype) => ({ dtype, shape })),
    );
    return named(names, results.map(adjust));
  }

  /** The result of folding no elements, everywhere in `shape`. */
  applyToNothing(dtype: DType, options: Attrs, shape: Shape): FoldResult {
    const { state, identity, finish, names } = this.#fold(dtype, options, false);
    const everywhere = (value: Numeric, type: DType): Tensor =>
      filled(shape, numberOperand(this.op.name, value, type));
    const start = state.map((type, index) => everywhere(identity[index], type));
    const { results } = this.#finish(start, everywhere(0, "int32"), options);
    return named(
      names,
      results.map((result, index) => converted(result, finish.resultDTypes[index])),
    );
  }

  readonly #fold = (dtype: DType, attrs: Attrs, float64: boolean): NamedFold => {
    const { dim: _dim, dims: _dims, reverse: _reverse, ...options } = attrs;
    return this.#traced(dtype, options, float64 && this.#parts.rounds === true && isFloat(dtype));
  };

  #finish(state: Tensor[], count: Tensor, options: Attrs): { results: Tensor[]; names?: string[] } {
    const { name, finish } = this.#parts;
    const result = finish
      ? finish(state, { count: count as Tensor<"int32">, options: options as Chosen<Choices> })
      : state[0];
    const several = !isTensor(result) && isPlainObject(result) && Object.keys(result).length > 0;
    const results = (several ? Object.values(result) : [result]).map((item) =>
      asTensor(name, item, state[0].dtype),
    );
    return { results, names: several ? Object.keys(result) : undefined };
  }

  #trace(dtype: DType, attrs: Attrs, wide: boolean): NamedFold {
    const { name, arity, identity, lift, combine, settlesAt } = this.#parts;
    const options = attrs as Chosen<Choices>;
    const working = wide ? "float64" : isHalf(dtype) ? "float32" : dtype;

    const lifted = traceFormula(name, [...new Array<DType>(arity).fill(dtype), "int32"], (parameters) => {
      const position = parameters.pop() as Tensor<"int32">;
      const tuple = lift(
        parameters.map((x) => converted(x, working)),
        { position, options },
      );
      if (!Array.isArray(tuple) || tuple.length !== identity.length)
        throw tupleError(name, tuple, identity.length);
      return tuple.map((item) => asTensor(name, item, working));
    });
    const state = lifted.resultDTypes;
    const combined = traceFormula(name, [...state, ...state], (both) =>
      asTuple(name, combine(both.slice(0, state.length), both.slice(state.length), options), state),
    );

    let names: string[] | undefined;
    const finished: Formula = traceFormula(name, [...state, "int32"], (parameters) => {
      const outcome = this.#finish(parameters.slice(0, -1), parameters[state.length], attrs);
      names = outcome.names;
      // The narrow trace decides the dtypes, so that they are the same on every backend.
      const wanted = wide
        ? this.#traced(dtype, attrs, false).finish.resultDTypes
        : outcome.results.map((result) => (result.dtype === working ? dtype : result.dtype));
      return outcome.results.map((result, index) => narrowed(result, wanted[index]));
    });
    const start = state.map((type, index) => startingValue(identity[index], type));
    return {
      state,
      identity: start,
      lift: lifted,
      combine: combined,
      finish: finished,
      settlesAt,
      names,
    };
  }
}

/** Going through float32 is far cheaper than rounding once, and the order of a sum already blurs the last bit. */
const narrowed = (x: Tensor, dtype: DType): Tensor =>
  converted(isHalf(dtype) ? converted(x, "float32") : x, dtype);

function startingValue(value: number | bigint | boolean, dtype: DType): Numeric {
  const number = typeof value === "boolean" ? Number(value) : value;
  return (isFloat(dtype) ? caster("float64", dtype) : saturatorTo(dtype))(number);
}

function named(names: readonly string[] | undefined, results: readonly Tensor[]): FoldResult {
  return names ? Object.fromEntries(names.map((name, index) => [name, results[index]])) : results[0];
}
