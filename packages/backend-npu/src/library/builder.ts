// Builds a command list, noting the first call that the card lacks, and hides what CANN demands of tensors' layouts.
import { type DType, type Group, type Operand, OpfuseError, type Shape, type Value } from "@opfuse/core";
import { bytesPerElement, contiguousLayout, isContiguous, sizeOf } from "@opfuse/core/internal";
import type { Operator } from "../cann/abi.js";
import {
  type Argument,
  type Command,
  type CommandList,
  isView,
  type ScalarArgument,
  type Temporary,
  type View,
  type ViewOrScalar,
} from "../commands.js";

/** Whether the product has an operator for a dtype, and the installation has its symbols. */
export type Catalog = (operator: Operator, dtype: DType) => boolean;

const SIGNED: Readonly<Record<number, DType>> = { 1: "int8", 2: "int16", 4: "int32", 8: "int64" };

/** The same bits, as signed integers. */
export const asSigned = (view: View): View => ({ ...view, dtype: SIGNED[bytesPerElement(view.dtype)] });

export const broadcast = (view: View, shape: Shape): View => ({
  ...view,
  shape,
  strides: shape.map((size, dim) => (view.shape[dim] === size ? view.strides[dim] : 0)),
});

/** Some operators refuse rank 0, and all take one element in rank 1. */
const withAnAxis = (shape: Shape): Shape => (shape.length > 0 ? shape : [1]);

export class CommandBuilder {
  readonly temporaries: Temporary[] = [];
  readonly commands: Command[] = [];
  /** The first call that cannot be made, if there is one. */
  missing: string | undefined;
  /** The shape that the group sweeps over. */
  readonly shape: Shape;
  readonly inputs: ReadonlyMap<Value, ViewOrScalar>;
  readonly outputs: ReadonlyMap<Value, View>;
  readonly #operandCount: number;

  constructor(
    readonly has: Catalog,
    private readonly group: Group,
  ) {
    const { shape, inputs, scalars, outputs } = group;
    this.shape = withAnAxis(shape);
    this.#operandCount = inputs.length + outputs.length;
    this.inputs = new Map<Value, ViewOrScalar>([
      ...inputs.map((input, index) => [input.value, this.#forward(viewOf(input, index))] as const),
      ...scalars.map((value, index) => [value, { kind: "scalar", dtype: value.dtype, index }] as const),
    ]);
    this.outputs = new Map(
      outputs.map((output, index) => [output.value, viewOf(output, inputs.length + index)]),
    );
  }

  finish(): CommandList {
    const { temporaries, commands, missing } = this;
    if (!missing) return { temporaries, commands };
    throw new OpfuseError(
      "UNSUPPORTED",
      `npu: ${this.group.nodes.map(({ op }) => op.name).join(", ")} needs ${missing}, which this card or its CANN lacks. ` +
        "Install all of CANN's operator packages, or use another backend.",
    );
  }

  temporary(dtype: DType, shape = this.shape, content?: ScalarArgument): View {
    const index = this.temporaries.push({ bytes: sizeOf(shape) * bytesPerElement(dtype), content }) - 1;
    const axes = withAnAxis(shape);
    return {
      kind: "view",
      storage: this.#operandCount + index,
      dtype,
      shape: axes,
      ...contiguousLayout(axes),
    };
  }

  /** Returns the last argument, which is every operator's result. */
  call(operator: Operator, ...args: [...Argument[], View]): View {
    const refused = args.filter(isView).find(({ dtype }) => !this.has(operator, dtype));
    if (refused) this.missing ??= `aclnn${operator} for ${refused.dtype}`;
    this.commands.push({ operator, args });
    return args.at(-1) as View;
  }

  /** Calls an elementwise operator that takes only tensors. `out` may be just the dtype of a new one. */
  map(operator: Operator, operands: readonly ViewOrScalar[], out: View | DType, ...extra: Argument[]): View {
    const result = typeof out === "string" ? this.temporary(out) : out;
    const shape = operands.some(isView) ? [1] : result.shape;
    return this.call(operator, ...operands.map((arg) => this.tensor(arg, shape)), ...extra, result);
  }

  /** A scalar is put on the card, and repeated to fill `shape`. */
  tensor(arg: ViewOrScalar, shape = this.shape): View {
    return isView(arg) ? arg : broadcast(this.temporary(arg.dtype, [1], arg), shape);
  }

  /** CANN's Cast, which is also its way to copy. */
  convert(from: View, to: View): View {
    // Cast wants bools contiguous, but takes the same bytes in any layout as uint8.
    const strided = from.dtype === "bool" && !isContiguous(from.shape, from.strides);
    const asBytes = (view: View): View =>
      strided && view.dtype === "bool" ? { ...view, dtype: "uint8" } : view;
    this.call("Cast", asBytes(from), asBytes(to).dtype, asBytes(to));
    return to;
  }

  /** The same values in a dtype that holds them all. */
  widen<T extends ViewOrScalar>(arg: T, dtype: DType): T | View {
    if (arg.dtype === dtype) return arg;
    return isView(arg) ? this.convert(arg, this.temporary(dtype, arg.shape)) : { ...arg, dtype };
  }

  contiguous(view: View): View {
    return isContiguous(view.shape, view.strides)
      ? view
      : this.convert(view, this.temporary(view.dtype, view.shape));
  }

  flip(from: View, dims: readonly number[], to = this.temporary(from.dtype, from.shape)): View {
    // Flip has no wide unsigned types, and only moves bits.
    const bits = (view: View): View => (/^uint\d\d/.test(view.dtype) ? asSigned(view) : view);
    this.call("Flip", bits(from), dims, bits(to));
    return to;
  }

  /** CANN takes no negative strides, so the elements are read in storage order and then flipped. */
  #forward(view: View): View {
    const { shape, strides } = view;
    const dims = [...shape.keys()].filter((dim) => strides[dim] < 0 && shape[dim] > 1);
    const offset = dims.reduce((start, dim) => start + (shape[dim] - 1) * strides[dim], view.offset);
    const stored = { ...view, offset, strides: strides.map(Math.abs) };
    return dims.length > 0 ? this.flip(stored, dims) : stored;
  }
}

function viewOf({ value: { dtype, shape }, strides, offset }: Operand, storage: number): View {
  return { kind: "view", storage, dtype, shape: withAnAxis(shape), strides: withAnAxis(strides), offset };
}
