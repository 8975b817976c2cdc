// How a formula runs: its graph, and each kernel's source.
import { formatBytes } from "@opfuse/executor/internal";
import { isLabelColumn, type Query } from "@opfuse/query/internal";
import type { Explanation, KernelReport } from "opfuse";
import { diagramOf } from "./diagram.js";
import { byId, html } from "./dom.js";
import { drawGraph } from "./graph.js";

function describeKernel(
  { ops, bytesRead, bytesWritten, cuts, source }: KernelReport,
  index: number,
): HTMLElement {
  const traffic = `reads ${formatBytes(bytesRead)}, writes ${formatBytes(bytesWritten)}`;
  const remarks = [traffic, ...cuts.map((cut) => `cut at ${cut}`)].join("; ");
  const summary = html("summary", {}, `Kernel ${index + 1}: ${ops.join(", ")} `, html("small", {}, remarks));
  return html("details", index === 0 ? { open: "" } : {}, summary, html("pre", {}, source));
}

export function showPlan(explanation: Explanation, { inputs, graph }: Query): void {
  const tensors = new Map(
    [...inputs].map(([name, column]) => [name, isLabelColumn(column) ? column.ids : column]),
  );
  byId("plan").textContent = String(explanation).split("\n")[0];
  byId("graph").replaceChildren(drawGraph(diagramOf(explanation, tensors, Object.keys(graph))));
  byId("kernels").replaceChildren(...explanation.kernels.map(describeKernel));
}
