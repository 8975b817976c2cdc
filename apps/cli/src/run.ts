import type { HostTensor } from "@opfuse/core";
import { typeOf } from "@opfuse/core/internal";
import { writeTensors } from "@opfuse/io";
import { chooseFormat } from "@opfuse/io/internal";
import { buildGraph } from "./graph.js";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import type { ReadFlags } from "./read-flags.js";
import { statisticsOf, summarize } from "./summary.js";

const MAX_JSON_VALUES = 100_000;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface RunFlags extends BackendFlags, ReadFlags {
  readonly out?: string;
}

/** Holds a signal back until the half-written file has been removed, then lets it end the process. */
async function writeWhole(path: string, results: Record<string, HostTensor>): Promise<void> {
  const controller = new AbortController();
  const stop = (name: NodeJS.Signals): void => controller.abort(name);
  const { signal } = controller;
  for (const name of STOP_SIGNALS) process.once(name, stop);
  try {
    await writeTensors(path, results, { signal });
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
    if (signal.aborted) process.kill(process.pid, signal.reason);
  }
}

export async function run(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: RunFlags,
): Promise<Report> {
  const { progress } = context;
  const { out } = flags;
  // A mistyped extension should not cost the whole computation.
  if (out !== undefined) chooseFormat(out, undefined);
  const graph = await buildGraph(text, bindings, flags, progress);

  const { backend, results, milliseconds } = await withExecutor(context, flags, async (executor) => {
    progress.begin(`Running on ${executor.backend.name}`);
    const began = performance.now();
    const results = await executor.evaluate(graph.results);
    return { backend: executor.backend.name, results, milliseconds: performance.now() - began };
  });

  progress.begin(out === undefined ? "Summarizing" : `Writing ${out}`);
  if (out !== undefined) await writeWhole(out, results);
  const described = Object.entries(results).map(([name, tensor]) => {
    const { dtype, shape, data } = tensor;
    if (out !== undefined) return { text: `${name}: ${typeOf(tensor)}`, json: { name, dtype, shape } };
    const statistics = statisticsOf(tensor);
    const values = data.length > 0 && data.length <= MAX_JSON_VALUES ? tensor.toArray() : undefined;
    return { text: summarize(name, tensor, statistics), json: { name, dtype, shape, ...statistics, values } };
  });

  const inputs = [...graph.inputs];
  return {
    text: [
      ...inputs.map(([name, tensor]) => `${name}: ${typeOf(tensor)}`),
      ...described.map((result) => result.text),
      `Ran on ${backend} in ${milliseconds.toFixed(1)} ms, compiling included.${out === undefined ? "" : ` Wrote ${out}.`}`,
    ].join("\n"),
    json: {
      backend,
      milliseconds,
      inputs: inputs.map(([name, { dtype, shape }]) => ({ name, dtype, shape })),
      results: described.map((result) => result.json),
      out,
    },
  };
}
