import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { loadTable } from "@opfuse/io/internal";
import { labelsAt, Query } from "../src/internal.js";

const executor = await createExecutor({ backend: reference() });

/** A CSV, with spaces for its line breaks. */
export async function table(lines, options = {}) {
  const bytes = new TextEncoder().encode(`${lines.replaceAll(" ", "\n").replaceAll("~", " ")}\n`);
  return { table: await loadTable(bytes, { format: "csv", ...options }), options };
}

export async function ask(text, inputs, options) {
  const query = new Query(text, new Map(Object.entries(inputs)), options);
  const { results, warnings } = query.answer(await executor.evaluate(query.graph));
  const [{ tensor, labels }] = results;
  const spell = (axis) =>
    Array.from({ length: axis.size }, (_, at) => labelsAt(axis, at).join("/")).join(" ");
  return {
    results,
    values: tensor.toArray(),
    labels: labels.map((axis) => (axis ? spell(axis) : null)),
    warnings: [...query.warnings, ...warnings],
  };
}
