// Turns a scan, reduction or window into formulas, for one dtype at a time.
import type { DType, Numeric, Op, Shape, Tensor } from "@opfuse/core";
import {
  type Attrs,
  applyOp,
  caster,
  createOp,
  type Fold,
  type Formula,
  isFloat,
  isHalf,
  type OpDefinition,
  saturatorTo,
  traceFormula,
  workingDType,
} from "@opfuse/core/internal";
import { acceptedDTypes, type Promotion } from "../arguments/operands.js";
import { standsFor } from "../definitions/called-as.js";
import { memoized } from "../definitions/memoized.js";
import { broadcasted, converted, filled, numberOperand } from "../definitions/structural.js";

/** One tensor, or several by name. */
export type FoldResult = Tensor | { readonly [name: string]: Tensor };

export type Identity = readonly (number | bigint | boolean)[];

export interface Finished {
  readonly results: readonly Tensor[];
  /** The keys of the first results. Without them, the caller gets the first one alone. */
  readonly names?: readonly string[];
}

export interface LiftContext {
  readonly position: Tensor<"int32">;
  readonly options: Attrs;
  /** The operands before `rounds` made them float64. */
  readonly unwidened: readonly Tensor[];
}

/** An input that a variant adds: which elements count, the marks of segments, or each element's position. */
export type Extra = "present" | "first" | "last" | "position";

const EXTRA_DTYPES: Readonly<Record<string, DType>> = {
  present: "bool",
  first: "bool",
  last: "bool",
  position: "int32",
};

/** The built-in folds whose gradients do not come from their own formulas alone. Variants and windows keep the tag. */
export type Computes =
  | "max"
  | "min"
  | "product"
  | "logSum"
  | "recurrence"
  | "variance"
  | "std"
  | "covariance"
  | "correlation"
  | "ewmStd";

/** A fold as functions from tensors to tensors, which is the form that its variants are derived from. */
export interface FoldParts {
  readonly name: string;
  /** What messages call it, if not `name`. Variants and parts of it keep this. */
  readonly calledAs?: string;
  readonly summary?: string;
  readonly promotion?: Promotion;
  /** How many inputs have the promoted dtype. */
  readonly arity: number;
  /** The inputs that variants have added after those. Any other goes by its dtype. */
  readonly extras?: readonly (Extra | DType)[];
  readonly computes?: Computes;
  readonly identity: Identity;
  /** The identity changes nothing as the later operand either. */
  readonly twoSided?: boolean;
  readonly rounds?: boolean;
  readonly settlesAt?: boolean;
  lift(inputs: readonly Tensor[], context: LiftContext): Tensor[];
  combine(earlier: Tensor[], later: Tensor[], options: Attrs): Tensor[];
  finish(state: Tensor[], count: Tensor, options: Attrs): Finished;
  /** See `Fold`. It leaves alone the parts that variants have added. */
  recast?(state: Tensor[]): Tensor[];
}

interface NamedFold extends Fold, Pick<Finished, "names"> {}

type NodeFields = Pick<
  OpDefinition,
  "kind" | "signature" | "pattern" | "decompose" | "prefersDecomposition" | "ofNothing"
>;

export const foldOps = new WeakMap<Op, FoldOp>();

/** A fold's op, with the ways to apply it. */
export class FoldOp {
  readonly op: OpDefinition;
  readonly parts: FoldParts;
  readonly #traced = memoized((dtype: DType, options: Attrs, wide: boolean) =>
    this.#trace(dtype, options, wide),
  );

  constructor(fields: NodeFields, parts: FoldParts) {
    const { name, summary = "", promotion = "common" } = parts;
    this.parts = parts;
    this.op = createOp({ name, summary, ...fields, dtypes: acceptedDTypes(promotion), fold: this.formulas });
    foldOps.set(this.op, this);
    if (parts.calledAs) standsFor.set(this.op, parts.calledAs);
  }

  /** Makes the node, whose results have `shape`, and passes each of them through `adjust`. */
  apply(
    inputs: readonly Tensor[],
    attrs: Attrs,
    shape: Shape,
    adjust: (result: Tensor, all: readonly Tensor[]) => Tensor,
  ): FoldResult {
    const results = this.resultsOf(inputs, attrs, shape);
    return named(this.formulas(inputs[0].dtype, attrs, false).names, (index) =>
      adjust(results[index], results),
    );
  }

  resultsOf(inputs: readonly Tensor[], attrs: Attrs, shape: Shape): Tensor[] {
    const { resultDTypes } = this.formulas(inputs[0].dtype, attrs, false).finish;
    return applyOp(
      this.op,
      inputs,
      attrs,
      resultDTypes.map((dtype) => ({ dtype, shape })),
    );
  }

  /** The result of folding no elements, everywhere in `shape`. */
  applyToNothing(dtype: DType, attrs: Attrs, shape: Shape, adjust: (result: Tensor) => Tensor): FoldResult {
    const results = this.resultsOfNothing(dtype, attrs, shape);
    return named(this.formulas(dtype, attrs, false).names, (index) => adjust(results[index]));
  }

  resultsOfNothing(dtype: DType, attrs: Attrs, shape: Shape): Tensor[] {
    const { state, identity, finish } = this.formulas(dtype, attrs, false);
    const start = state.map((type, index) => constant(identity[index], type, shape));
    const { results } = this.parts.finish(start, constant(0, "int32", shape), this.#optionsIn(attrs));
    // A result that ignores the state has no shape of its own.
    return results.map((result, index) => broadcasted(converted(result, finish.resultDTypes[index]), shape));
  }

  readonly formulas = (dtype: DType, attrs: Attrs, float64: boolean): NamedFold =>
    this.#traced(dtype, this.#optionsIn(attrs), float64 && this.parts.rounds === true && isFloat(dtype));

  /** A pattern keeps its fold's options apart, since one of them may be named `window` or `count`. */
  #optionsIn(attrs: Attrs): Attrs {
    const { dim: _dim, dims: _dims, reverse: _reverse, ...rest } = attrs;
    return this.op.pattern ? (attrs.options as Attrs) : rest;
  }

  #trace(dtype: DType, options: Attrs, wide: boolean): NamedFold {
    const { name, arity, extras = [], identity, lift, combine, finish, settlesAt, recast } = this.parts;
    const narrow = workingDType(dtype);
    const working = wide ? "float64" : narrow;

    const added = extras.map((extra) => EXTRA_DTYPES[extra] ?? (extra as DType));
    const inputs = [...new Array<DType>(arity).fill(dtype), ...added];
    const lifted = traceFormula(name, [...inputs, "int32"], (parameters) => {
      const position = parameters.pop() as Tensor<"int32">;
      const operandsAs = (type: DType): Tensor[] => parameters.slice(0, arity).map((x) => converted(x, type));
      const context = { position, options, unwidened: operandsAs(narrow) };
      return lift([...operandsAs(working), ...parameters.slice(arity)], context);
    });
    const state = lifted.resultDTypes;
    const combined = traceFormula(name, [...state, ...state], (both) =>
      combine(both.slice(0, state.length), both.slice(state.length), options),
    );

    let names: readonly string[] | undefined;
    const finished: Formula = traceFormula(name, [...state, "int32"], (parameters) => {
      const outcome = finish(parameters.slice(0, -1), parameters[state.length], options);
      names = outcome.names;
      // The narrow trace decides the dtypes, so that they are the same on every backend.
      const wanted = wide
        ? this.#traced(dtype, options, false).finish.resultDTypes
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
      recast: recast && traceFormula(name, state, recast),
      names,
    };
  }
}

/** Going through float32 is far cheaper than rounding once, and the order of a sum already blurs the last bit. */
const narrowed = (x: Tensor, dtype: DType): Tensor =>
  converted(isHalf(dtype) ? converted(x, "float32") : x, dtype);

function startingValue(value: Identity[number], dtype: DType): Numeric {
  const number = typeof value === "boolean" ? Number(value) : value;
  return (isFloat(dtype) ? caster("float64", dtype) : saturatorTo(dtype))(number);
}

/** A part of a state that holds `value`, saturated as an identity is. */
export const constant = (value: Identity[number], dtype: DType, shape: Shape = []): Tensor =>
  filled(shape, numberOperand("identity", startingValue(value, dtype), dtype));

function named(names: readonly string[] | undefined, resultAt: (index: number) => Tensor): FoldResult {
  return names ? Object.fromEntries(names.map((name, index) => [name, resultAt(index)])) : resultAt(0);
}
