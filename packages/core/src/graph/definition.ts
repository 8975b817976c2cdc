// What opfuse itself knows of an op: its body, combiner or decomposition. A body is a formula, whose steps apply ops.
import type { DType, Numeric } from "../elements/dtype.js";
import type { Layout } from "../tensors/layout.js";
import type { Shape } from "../tensors/shape.js";
import type { Tensor, TensorType } from "../tensors/tensor.js";
import type { Attrs, Op } from "./op.js";
import type { Routine, RoutineLimits } from "./routine.js";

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

/** A node, as far as its op may look. */
export interface SizedNode {
  readonly attrs: Attrs;
  readonly inputs: readonly TensorType[];
  readonly outputs: readonly TensorType[];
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
  /** The results from other ops. A routine's use no routines but `sort` and `searchsorted`. */
  decompose?(
    inputs: readonly Tensor[],
    attrs: Attrs,
    float64: boolean,
    results: readonly TensorType[],
  ): readonly Tensor[];
  /** Whether that is quicker for a node of these sizes, even on a backend that could run the node as it is. */
  prefersDecomposition?(node: SizedNode, limits: RoutineLimits): boolean;
  /** A view's layout from its input's, or undefined if strides cannot express it. */
  view?(input: Layout, from: Shape, to: Shape, attrs: Attrs): Layout | undefined;
}

/**
 * The ops, other than primitives, that our own backends tell apart. They go by this tag and not by an import, so that
 * an op which a program never calls can be left out of its bundle. All but the bit ops have a body to fall back on.
 */
export type Intrinsic =
  | "xlogy"
  | "mulAdd"
  | "productError"
  | "rare"
  | "copysign"
  | "nearestWhole"
  | "powerOfTwo"
  | "exponentOf"
  | "mantissaOf"
  | "quotient"
  | "bitwiseAnd"
  | "bitwiseOr"
  | "bitwiseXor"
  | "bitwiseLeftShift"
  | "bitwiseRightShift";

/** What a built-in elementwise op may say of itself besides its body. */
export interface MapDefinition extends OpDefinition {
  readonly intrinsic?: Intrinsic;
  /** A stream's saved state knows it by its body, since a user's name says nothing. Changing this outdates such states. */
  readonly goesByBody?: boolean;
  /** Its cost, where that is not its body's. */
  readonly cost?: number;
  /** One element in plain JavaScript, before rounding or wrapping. The reference runs this, and not the body. */
  specification?(application: Application): ((a: never, b: never, c: never) => Numeric) | undefined;
}

/** An elementwise op at given dtypes. */
export interface Application {
  readonly op: MapDefinition;
  readonly attrs: Attrs;
  readonly operands: readonly DType[];
  readonly dtype: DType;
}

export type FormulaStep =
  | { readonly constant: Numeric; readonly dtype: DType }
  | (Application & { readonly args: readonly number[] });

/** Straight-line code. Slots are numbered through the parameters and then the steps. */
export interface Formula {
  readonly steps: readonly FormulaStep[];
  readonly results: readonly number[];
  readonly resultDTypes: readonly DType[];
  readonly cost: number;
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
