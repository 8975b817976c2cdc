import { typeOf } from "@opfuse/core/internal";
import type { Column } from "@opfuse/io";
import {
  type AxisLabels,
  isLabelColumn,
  type LabelledResult,
  labelAt,
  labelsAt,
} from "@opfuse/query/internal";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import { checkOutput, type OutputFlags, writeResults } from "./output.js";
import { buildQuery, type FormulaFlags } from "./query.js";
import { statisticsOf, summarize } from "./summary.js";
import { describeWarning } from "./warnings.js";

const MAX_JSON_VALUES = 100_000;

export interface RunFlags extends BackendFlags, FormulaFlags, OutputFlags {}

function describeInput(name: string, column: Column): Report {
  const { dtype, shape } = isLabelColumn(column) ? column.ids : column;
  if (!isLabelColumn(column)) return { text: `${name}: ${typeOf(column)}`, json: { name, dtype, shape } };
  const groups = column.count;
  return {
    text: `${name}: ${groups} ${groups === 1 ? "group" : "groups"}`,
    json: { name, dtype, shape, groups },
  };
}

/** A position that several columns label has a list. */
function labelsInJson(axis: AxisLabels | undefined): unknown[] | null {
  if (!axis || axis.size > MAX_JSON_VALUES) return null;
  return Array.from({ length: axis.size }, (_, at) =>
    axis.levels.length > 1 ? labelsAt(axis, at) : labelAt(axis.levels[0], at),
  );
}

function describeResult(result: LabelledResult, isWritten: boolean): Report {
  const { name, tensor } = result;
  const { dtype, shape, data } = tensor;
  const labels = result.labels.some(Boolean) ? result.labels.map(labelsInJson) : undefined;
  if (isWritten) return { text: `${name}: ${typeOf(tensor)}`, json: { name, dtype, shape, labels } };
  const statistics = statisticsOf(tensor);
  const values = data.length > 0 && data.length <= MAX_JSON_VALUES ? tensor.toArray() : undefined;
  return { text: summarize(result, statistics), json: { name, dtype, shape, ...statistics, labels, values } };
}

export async function run(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: RunFlags,
): Promise<Report> {
  const { progress } = context;
  const { out } = flags;
  checkOutput(flags);
  const query = await buildQuery(context, text, bindings, flags);

  const { backend, evaluated, milliseconds } = await withExecutor(context, flags, async (executor) => {
    progress.begin(`Running on ${executor.backend.name}`);
    const began = performance.now();
    const evaluated = await executor.evaluate(query.graph);
    return { backend: executor.backend.name, evaluated, milliseconds: performance.now() - began };
  });

  progress.begin(out === undefined ? "Summarizing" : `Writing ${out}`);
  const answer = query.answer(evaluated);
  for (const warning of answer.warnings) context.warn(describeWarning(warning, true));
  if (out !== undefined) await writeResults(out, answer.results, flags.labelled);

  const inputs = [...query.inputs].map(([name, column]) => describeInput(name, column));
  const results = answer.results.map((result) => describeResult(result, out !== undefined));
  return {
    text: [
      ...[...inputs, ...results].map((each) => each.text),
      `Ran on ${backend} in ${milliseconds.toFixed(1)} ms, compiling included.${out === undefined ? "" : ` Wrote ${out}.`}`,
    ].join("\n"),
    json: {
      backend,
      milliseconds,
      inputs: inputs.map(({ json }) => json),
      results: results.map(({ json }) => json),
      out,
    },
  };
}
