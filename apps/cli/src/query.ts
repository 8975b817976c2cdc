// From the arguments that `run` and `explain` share to a formula over its inputs.
import { OpfuseError } from "@opfuse/core";
import { forInput, type Input, isLabelColumn, isTableInput, Query } from "@opfuse/query/internal";
import type { Context } from "./host.js";
import { expandGlob, type FileInput, readInput, resolveInputs } from "./inputs.js";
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
  numbers: Map<string, string>;
} {
  const files = new Map<string, string>();
  const numbers = new Map<string, string>();
  for (const binding of bindings) {
    const [, name = DEFAULT_NAME, value] = BINDING.exec(binding) as RegExpExecArray;
    if (files.has(name) || numbers.has(name) || value.trim() === "") {
      throw new OpfuseError(
        "CONFIG",
        `${name} needs exactly one value. Name each input, as in x=a.npy y=b.npy k=0.5, and put a glob in quotes.`,
      );
    }
    if (Number.isNaN(Number(value))) files.set(name, value);
    else numbers.set(name, value);
  }
  return { files, numbers };
}

/** A formula and its inputs, as data that survives JSON. */
export interface Request {
  readonly text: string;
  readonly inputs: readonly FileInput[];
  /** As they were written, since JSON has no infinity. */
  readonly numbers: readonly (readonly [name: string, text: string])[];
  readonly skipNaN?: boolean;
}

export async function requestOf(
  text: string,
  bindings: readonly string[],
  flags: FormulaFlags,
): Promise<Request> {
  const { files, numbers } = parseBindings(bindings);
  const inputs = await Promise.all(resolveInputs(files, flags).map(expandGlob));
  return { text, inputs, numbers: [...numbers], skipNaN: flags.skipNan };
}

/** One word makes a column text, and only the reader can say which, and in which file. */
function whyText(inputs: ReadonlyMap<string, Input>): string[] {
  return [...inputs].flatMap(([name, input]) => {
    if (!isTableInput(input)) return [];
    const { columns, warnings } = input.table;
    const texts = [...columns].filter(([, column]) => isLabelColumn(column)).map(([column]) => column);
    return warnings
      .filter(({ column }) => texts.includes(column as string))
      .map((warning) => describeWarning(forInput(name, warning), inputs.size === 1));
  });
}

/** `inputs` are the request's files, in its order. */
export function queryOver({ text, numbers, skipNaN }: Request, inputs: ReadonlyMap<string, Input>): Query {
  const values = numbers.map(([name, number]) => [name, Number(number)] as const);
  try {
    return new Query(text, new Map([...inputs, ...values]), { skipNaN });
  } catch (cause) {
    if (!(cause instanceof OpfuseError) || cause.code !== "DTYPE") throw cause;
    throw new OpfuseError(cause.code, [cause.message, ...whyText(inputs)].join("\n"), { cause });
  }
}

/** Reads the files, builds the graph, and gives the warnings that need no result. */
export async function buildQuery(context: Context, request: Request): Promise<Query> {
  const inputs = new Map<string, Input>();
  for (const file of request.inputs) inputs.set(file.name, await readInput(file, context));
  const query = queryOver(request, inputs);
  for (const warning of query.warnings) context.warn(describeWarning(warning, inputs.size === 1));
  return query;
}
