// What a group becomes: calls to CANN's operators and launches of generated kernels, on views of numbered storage.
import type { DType, Layout, Numeric, Shape } from "@opfuse/core";
import type { Operator } from "./cann/abi.js";
import type { VectorKernel } from "./fusion/print.js";

/** Storage is numbered through the group's inputs, its outputs and then the program's temporaries. */
export interface View extends Layout {
  readonly kind: "view";
  readonly storage: number;
  readonly dtype: DType;
  readonly shape: Shape;
}

/** A constant, or one of the launch's numbers. */
export type Scalar = { readonly kind: "scalar"; readonly dtype: DType } & (
  | { readonly constant: Numeric }
  | { readonly index: number }
);

export type Item = View | Scalar;

export type Argument = Item | readonly number[] | number | boolean | DType;

export type Step =
  | { readonly operator: Operator; readonly args: readonly Argument[] }
  | { readonly kernel: VectorKernel; readonly args: readonly Item[]; readonly length: number };

export interface Temporary {
  readonly bytes: number;
  readonly content?: Scalar;
}

export interface Program {
  readonly temporaries: readonly Temporary[];
  readonly steps: readonly Step[];
}

export const constant = (value: Numeric, dtype: DType): Scalar => ({
  kind: "scalar",
  dtype,
  constant: value,
});

export const isItem = (argument: Argument): argument is Item =>
  typeof argument === "object" && "kind" in argument;

export const isView = (argument: Argument): argument is View => isItem(argument) && argument.kind === "view";

function describeArgument(argument: Argument): string {
  if (!isItem(argument)) return Array.isArray(argument) ? `[${argument.join(", ")}]` : String(argument);
  if (isView(argument)) return `${argument.dtype}[${argument.shape.join(", ")}] %${argument.storage}`;
  return `${argument.dtype} ${"index" in argument ? `number${argument.index}` : argument.constant}`;
}

/** The calls as comments, then any generated code. */
export function describe({ steps }: Program): string {
  const calls = steps.map((step) => {
    const name = "kernel" in step ? "launch" : `aclnn${step.operator}`;
    return `// ${name}(${step.args.map(describeArgument).join(", ")})`;
  });
  return [...calls, ...steps.flatMap((step) => ("kernel" in step ? step.kernel.source : []))].join("\n");
}
