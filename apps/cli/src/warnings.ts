// Remedies as flags that can be pasted into a shell.
import { OpfuseError } from "@opfuse/core";
import { type FileOptions, ReadError } from "@opfuse/io/internal";
import { forInput, type Remedy, type Warning } from "@opfuse/query/internal";
import { flagOf, type ReadKey } from "./read-flags.js";

/** A column's name comes from a file, so no shell may expand it. Double quotes, where they will do, suit Windows too. */
function quoted(word: string): string {
  if (/^[\p{L}\p{N}_.,:=/+-]+$/u.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

function asFlags(options: FileOptions, prefix: string): string[] {
  return Object.entries(options).map(
    ([key, value]) => `${flagOf(key as ReadKey)} ${quoted(prefix + String(value).replaceAll("\t", "\\t"))}`,
  );
}

function describeChange(remedy: Remedy, isAlone: boolean): string {
  switch (remedy.kind) {
    case "read":
      return `add ${remedy.inputs.flatMap((name) => asFlags(remedy.options, isAlone ? "" : `${name}=`)).join(" ")}`;
    case "skipNaN":
      return "add --skip-nan";
    case "by":
      return `use by: ${remedy.column}, as in ${quoted(remedy.formula)},`;
  }
}

/** With `isAlone`, the command has one file, and a flag need not name it. */
export function describeWarning({ problem, remedies }: Warning, isAlone: boolean): string {
  const advice = remedies.map((remedy) => `${describeChange(remedy, isAlone)} ${remedy.when}`).join(", or ");
  return advice === "" ? problem : `${problem} ${advice[0].toUpperCase()}${advice.slice(1)}.`;
}

/** A reader's error names options as code does. Any other is given back as it is. */
export function withFlags(error: unknown, input: string, isAlone: boolean): unknown {
  if (!(error instanceof ReadError)) return error;
  return new OpfuseError(error.code, describeWarning(forInput(input, error), isAlone), { cause: error });
}
