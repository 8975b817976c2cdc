import { statSync } from "node:fs";
import { OpfuseError } from "@opfuse/core";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import { checkOutput, interruptibly, type OutputFlags, writeResults } from "./output.js";
import { buildQuery, type FormulaFlags, type Request, requestOf } from "./query.js";
import { describeInput, excerptOf, reportRun } from "./run-report.js";
import { describeWarning } from "./warnings.js";

/** From here on, inputs are streamed if they can be. */
const LARGE_BYTES = 2 ** 28;

export interface RunFlags extends BackendFlags, FormulaFlags, OutputFlags {
  readonly stream?: boolean;
  readonly temporal?: string;
}

/** A file that cannot be looked at counts for nothing here. Its reader says what is wrong. */
function sizeOfFile(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

const isLarge = ({ inputs }: Request): boolean =>
  inputs.flatMap(({ files }) => files).reduce((bytes, path) => bytes + sizeOfFile(path), 0) >= LARGE_BYTES;

async function runWhole(context: Context, request: Request, flags: RunFlags): Promise<Report> {
  const { progress } = context;
  const { out, labelled } = flags;
  const query = await buildQuery(context, request);

  const { backend, evaluated, milliseconds } = await withExecutor(context, flags, async (executor) => {
    progress.begin(`Running on ${executor.backend.name}`);
    const began = performance.now();
    const evaluated = await executor.evaluate(query.graph);
    return { backend: executor.backend.name, evaluated, milliseconds: performance.now() - began };
  });

  progress.begin(out === undefined ? "Summarizing" : `Writing ${out}`);
  const { results, warnings } = query.answer(evaluated);
  for (const warning of warnings) context.warn(describeWarning(warning, true));
  if (out !== undefined) await interruptibly((signal) => writeResults(out, results, labelled, signal));
  const inputs = [...query.inputs].map(([name, column]) => describeInput(name, column));
  return reportRun({ inputs, results: results.map(excerptOf), backend, milliseconds, out });
}

export async function run(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: RunFlags,
): Promise<Report> {
  checkOutput(flags);
  const request = await requestOf(text, bindings, flags);
  if (flags.temporal !== undefined)
    return (await import("./temporal.js")).runOnWorkers(context, request, flags.temporal, flags);
  if (flags.stream ?? isLarge(request)) {
    const { runStreamed } = await import("./stream/local.js");
    const report = await runStreamed(context, request, flags);
    if (!(report instanceof OpfuseError)) return report;
    if (flags.stream) throw report;
    context.warn(`The inputs were read whole. ${report.message}`);
  }
  return runWhole(context, request, flags);
}
