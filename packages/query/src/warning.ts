// A warning's words name no flag or control. Each app spells the remedies in its own way.
import type { Advice, FileOptions } from "@opfuse/io/internal";

export type Remedy = {
  /** Ends a sentence that begins with the change, as "if it is a title" does. */
  readonly when: string;
} & (
  | { readonly kind: "read"; readonly inputs: readonly string[]; readonly options: FileOptions }
  | { readonly kind: "skipNaN" }
  /** `formula` is the whole text, with `by: column` added. */
  | { readonly kind: "by"; readonly column: string; readonly formula: string }
);

export interface Warning {
  readonly problem: string;
  /** Any one of them settles it. */
  readonly remedies: readonly Remedy[];
}

/** A reader's advice, with remedies that say which input they are for. */
export const forInput = (name: string, { problem, remedies }: Advice): Warning => ({
  problem,
  remedies: remedies.map(({ options, when }) => ({ kind: "read", inputs: [name], options, when })),
});

export const OLDEST_FIRST = "to put the oldest row first";

/** The remedy of reading these inputs again, with more options. */
export function reading(inputs: readonly { name: string }[], options: FileOptions, when: string): Remedy {
  return { kind: "read", inputs: inputs.map(({ name }) => name), options, when };
}
