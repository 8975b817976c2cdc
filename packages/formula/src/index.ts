import { OpfuseError, type Tensor } from "@opfuse/core";
import { checkOptions, isPlainObject, type OptionRule, show } from "@opfuse/core/internal";
import { builtins, type Registry } from "@opfuse/ops";
import { Builder, type FormulaResult } from "./build.js";

export type { FormulaResult };

const aRegistry: OptionRule = {
  expected: "a registry, such as builtins.with(myOp)",
  accepts: (value) => typeof (value as Registry | null)?.list === "function",
};

/** Builds the graph that a formula describes. `inputs` give its names their values. The text is never run as code. */
export function formula<T extends FormulaResult = FormulaResult>(
  text: string,
  inputs: Readonly<Record<string, unknown>> = {},
  options?: { ops?: Registry },
): NoInfer<T> {
  checkOptions("formula", options, { ops: aRegistry });
  if (typeof text !== "string" || !isPlainObject(inputs)) {
    throw new OpfuseError(
      "CONFIG",
      `formula: got ${show(text)} and ${show(inputs)}. Pass text, and inputs such as { x }.`,
    );
  }
  return new Builder(text, new Map(Object.entries(inputs)), options?.ops ?? builtins).build() as T;
}

/** A formula as a tagged template. What is put into it stays a value: a string is never parsed. */
export function expr<T extends FormulaResult = Tensor>(
  pieces: TemplateStringsArray,
  ...values: unknown[]
): NoInfer<T> {
  if (!Array.isArray(pieces?.raw))
    throw new OpfuseError(
      "CONFIG",
      "expr is a template tag, as in expr`1 + 2`. For a string, use formula().",
    );
  // The space keeps a digit after $1 from making it $10.
  const text = pieces.raw.reduce(
    (soFar, piece, index) => `${soFar}$${index - 1}${/^\w/.test(piece) ? " " : ""}${piece}`,
  );
  return formula<T>(text, Object.fromEntries(values.map((value, index) => [`$${index}`, value])));
}
