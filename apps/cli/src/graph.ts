// From the arguments that `run` and `explain` share to a graph.
import { type HostTensor, OpfuseError, type Tensor } from "@opfuse/core";
import { formula } from "@opfuse/formula";
import { namedResults } from "@opfuse/formula/internal";
import { readInput, resolveInputs } from "./inputs.js";
import type { Progress } from "./progress.js";
import type { ReadFlags } from "./read-flags.js";

const BINDING = /^(?:([\p{ID_Start}_$][\p{ID_Continue}$]*)=)?(.*)$/su;
/** The name of a file that is given without one. */
const DEFAULT_NAME = "x";

export interface Graph {
  readonly inputs: ReadonlyMap<string, HostTensor>;
  readonly results: Record<string, Tensor>;
}

export async function buildGraph(
  text: string,
  bindings: readonly string[],
  flags: ReadFlags,
  progress: Progress,
): Promise<Graph> {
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

  const inputs = new Map<string, HostTensor>();
  for (const input of resolveInputs(files, flags)) inputs.set(input.name, await readInput(input, progress));
  return { inputs, results: namedResults(formula(text, Object.fromEntries([...inputs, ...numbers]))) };
}
