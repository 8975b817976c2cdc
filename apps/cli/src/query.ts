// From the arguments that `run` and `explain` share to a formula over its inputs.
import { OpfuseError } from "@opfuse/core";
import { type Input, Query } from "@opfuse/query/internal";
import type { Context } from "./host.js";
import { readInput, resolveInputs } from "./inputs.js";
import type { ReadFlags } from "./read-flags.js";
import { describeWarning } from "./warnings.js";

const BINDING = /^(?:([\p{ID_Start}_$][\p{ID_Continue}$]*)=)?(.*)$/su;
/** The name of a file that is given without one. */
const DEFAULT_NAME = "x";

export interface FormulaFlags extends ReadFlags {
  readonly skipNan?: boolean;
}

function parseBindings(bindings: readonly string[]): {
  files: Map<string, string>;
  numbers: Map<string, number>;
} {
  const files = new Map<string, string>();
  const numbers = new Map<string, number>();
  for (const binding of bindings) {
    const [, name = DEFAULT_NAME, value] = BINDING.exec(binding) as RegExpExecArray;
    if (files.has(name) || numbers.has(name) || value.trim() === "") {
      throw new OpfuseError(
        "CONFIG",
        `${name} needs exactly one value. Name each input, as in x=a.npy y=b.npy k=0.5.`,
      );
    }
    if (Number.isNaN(Number(value))) files.set(name, value);
    else numbers.set(name, Number(value));
  }
  return { files, numbers };
}

/** Reads the files, builds the graph, and gives the warnings that need no result. */
export async function buildQuery(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: FormulaFlags,
): Promise<Query> {
  const { files, numbers } = parseBindings(bindings);
  const inputs = new Map<string, Input>();
  for (const file of resolveInputs(files, flags)) inputs.set(file.name, await readInput(file, context));
  const query = new Query(text, new Map([...inputs, ...numbers]), { skipNaN: flags.skipNan });
  for (const warning of query.warnings) context.warn(describeWarning(warning, files.size === 1));
  return query;
}
