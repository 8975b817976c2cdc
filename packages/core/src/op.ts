import type { DType, Numeric } from "./dtype.js";
import type { Formula } from "./formula.js";
import type { Layout } from "./layout.js";
import type { Routine } from "./routine.js";
import type { Shape } from "./shape.js";
import type { Tensor, TensorType } from "./tensor.js";

/** The elementwise ops that every other one is made of. */
export type Primitive =
  | "add"
  | "sub"
  | "mul"
  | "div"
  | "neg"
  | "abs"
  | "sqrt"
  | "exp"
  | "log"
  | "maximum"
  | "minimum"
  | "eq"
  | "lt"
  | "le"
  | "logicalAnd"
  | "logicalOr"
  | "logicalNot"
  | "where"
  | "cast"
  | "copy"
  | "full";

/** Backends see only the first five kinds; the others are gone before a plan is cut into groups. */
export type OpKind = "map" | "scan" | "reduce" | "gather" | "arange" | "view" | "concat" | "composite";

/**
 * A composite that some of our own backends run whole. Every other backend gets its decomposition.
 * - `window`: its fold over the `attrs.window` positions along `attrs.dim` that end at each one, or fewer at the start
 * - `shift`: (x, fill), moved `attrs.by` positions up `attrs.dim`, where `0 < abs(by) < size`
 * - `positions`: an `arange` of any rank, which counts through `attrs.shape` in row-major order
 */
export type Pattern = "window" | "shift" | "positions" | GroupedPattern;

/**
 * An op called with `by`. Its last input is an int32 vector of ids along `attrs.dim`, from 0 to `attrs.count - 1`. It
 * does for each group what the op does for a whole axis, with the other inputs and positions along the whole axis.
 * A fold has its options in `attrs.options`, and its `finish` ignores the count. The results of `reduceBy` have
 * size `count` along `dim`. Its combiner takes the identity on either side, but need not commute. A `window` or a shift's
 * `by` may exceed the axis. A backend that lists one of these gets it as it gets a routine, in a group of its own.
 * `originsBy` takes the ids alone, and gives the position that `shiftBy` takes each element from, or -1.
 */
export type GroupedPattern = "scanBy" | "reduceBy" | "windowBy" | "shiftBy" | "originsBy";

/** An op's identity and documentation. Names need not be unique, so compare ops with `===`. */
export interface Op {
  readonly name: string;
  readonly kind: OpKind;
  /** Set on primitives alone, so it is safe to switch on. */
  readonly primitive?: Primitive;
  /** The parameter list, such as `(x, dim, { reverse? })`. */
  readonly signature: string;
  readonly summary: string;
  /** The dtypes that its operands may have. */
  readonly dtypes: readonly DType[];
}

/** A node's static arguments. */
export interface Attrs {
  /** The axis of a scan or gather, counted from the front. */
  readonly dim?: number;
  readonly reverse?: boolean;
  /** The axes of a reduction, ascending. Its outputs keep them, with size 1. */
  readonly dims?: readonly number[];
  readonly [option: string]: unknown;
}

/** A scan or reduction for one dtype. Its state is a tuple of elements. */
export interface Fold {
  readonly state: readonly DType[];
  /** For a scan it is only ever the left operand, so ties may favour the right one. */
  readonly identity: readonly Numeric[];
  /** (...inputs, int32 position among the folded elements) → state */
  readonly lift: Formula;
  /** (...earlier state, ...later state) → state. Associative; for a reduction, commutative too. */
  readonly combine: Formula;
  /** (...state, int32 count of the folded elements) → outputs */
  readonly finish: Formula;
  /** The value of a one-element bool state that nothing can change any more. */
  readonly settlesAt?: boolean;
  /** (...state) → state. For a state kept with float64 and then cast to do without, or the other way, if a cast is not enough. */
  readonly recast?: Formula;
}

export interface OpDefinition extends Op {
  /** Unique in the process, for cache keys. */
  readonly id: number;
  /** A map that is no primitive, in terms of other maps. */
  body?(operands: readonly DType[], attrs: Attrs): Formula;
  /** With `float64`, the backend has that type, and a state that rounds is kept in it. */
  fold?(dtype: DType, attrs: Attrs, float64: boolean): Fold;
  /** The results of a reduction of no elements, as an empty group has them. */
  ofNothing?(dtype: DType, attrs: Attrs, shape: Shape): Tensor[];
  readonly pattern?: Pattern;
  /** Set on a composite that stands alone. Only a backend that lists it is ever asked about it. */
  readonly routine?: Routine;
  /** The results from other ops: a pattern's, or a routine's, from `sort` and `searchsorted`. */
  decompose?(
    inputs: readonly Tensor[],
    attrs: Attrs,
    float64: boolean,
    results: readonly TensorType[],
  ): readonly Tensor[];
  /** A view's layout from its input's, or undefined if strides cannot express it. */
  view?(input: Layout, from: Shape, to: Shape, attrs: Attrs): Layout | undefined;
}

let opsDefined = 0;
const ownOps = new WeakSet<Op>();

export function createOp(fields: Omit<OpDefinition, "id">): OpDefinition {
  const op = Object.freeze({ ...fields, id: opsDefined++ });
  ownOps.add(op);
  return op;
}

/** Whether another copy of this package made it. */
export const isForeignOp = (op: Op): boolean => "id" in op && !ownOps.has(op);

export const isGrouped = (op: Op): boolean => definitionOf(op).pattern?.endsWith("By") === true;

/** Every `Op` is made by `createOp`; the public type merely hides the rest. */
export const definitionOf = (op: Op): OpDefinition => op as OpDefinition;
