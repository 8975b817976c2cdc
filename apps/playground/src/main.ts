import { brief, messageOf, sizeOf, typeOf } from "@opfuse/core/internal";
import { formatBytes } from "@opfuse/executor/internal";
import { namedResults } from "@opfuse/formula/internal";
import { type Executor, formula, type HostTensor, type KernelReport } from "opfuse";
import { diagramOf } from "./diagram.js";
import { byId, html } from "./dom.js";
import { readFiles } from "./files.js";
import { drawGraph } from "./graph.js";
import { Plot } from "./plot.js";
import { RECIPES, sampleInputs } from "./recipes.js";
import { openBackends, showTimings } from "./timings.js";

const TYPING_PAUSE_MS = 250;
/** Past this, timing waits for the button, because the reference would take seconds. */
const MAX_ELEMENTS_TIMED_UNASKED = 250_000;

const editor = byId<HTMLTextAreaElement>("formula");
const recipeChoice = byId<HTMLSelectElement>("recipe");
const backendChoice = byId<HTMLSelectElement>("backend");
const filePicker = byId<HTMLInputElement>("files");
const readOptions = byId<HTMLInputElement>("options");
const plot = new Plot(byId("plot"));
const opening = openBackends();

let inputs = sampleInputs();
let files: readonly File[] = [];
let current = new AbortController();
let typing: number | undefined;

function listTensors(id: string, tensors: Iterable<[string, HostTensor]>): void {
  const items = [...tensors].map(([name, tensor]) => {
    const item = tensor.data.length === 1 ? tensor.item() : undefined;
    const value = item === undefined ? "" : ` = ${typeof item === "boolean" ? item : brief(item)}`;
    return html("li", {}, `${name}: ${typeOf(tensor)}${value}`);
  });
  byId(id).replaceChildren(...items);
}

function describeKernel(
  { ops, bytesRead, bytesWritten, cuts, source }: KernelReport,
  index: number,
): HTMLElement {
  const traffic = `reads ${formatBytes(bytesRead)}, writes ${formatBytes(bytesWritten)}`;
  const remarks = [traffic, ...cuts.map((cut) => `cut at ${cut}`)].join("; ");
  const summary = html("summary", {}, `Kernel ${index + 1}: ${ops.join(", ")} `, html("small", {}, remarks));
  return html("details", index === 0 ? { open: "" } : {}, summary, html("pre", {}, source));
}

async function update({ alwaysTime = false } = {}): Promise<void> {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const backends = await opening;
  listTensors("inputs", inputs);
  try {
    const executor = backends.get(backendChoice.value) as Executor;
    const graph = namedResults(formula(editor.value, Object.fromEntries(inputs)));
    const explanation = executor.explain(graph);
    const results = await executor.evaluate(graph, { signal });
    if (signal.aborted) return;

    byId("plan").textContent = String(explanation).split("\n")[0];
    byId("graph").replaceChildren(drawGraph(diagramOf(explanation, inputs, Object.keys(graph))));
    byId("kernels").replaceChildren(...explanation.kernels.map(describeKernel));
    byId("timings").replaceChildren();
    listTensors("results", Object.entries(results));
    plot.show(results);
    showError("");
    if (alwaysTime || explanation.kernels.every(({ shape }) => sizeOf(shape) <= MAX_ELEMENTS_TIMED_UNASKED))
      await showTimings(byId("timings"), backends, graph, signal);
  } catch (error) {
    if (!signal.aborted) showError(messageOf(error));
  }
}

/** The last good output stays, dimmed, so that the page does not jump while someone types. */
function showError(message: string): void {
  byId("error").textContent = message;
  document.body.classList.toggle("stale", message !== "");
}

async function load(chosen: Iterable<File>): Promise<void> {
  const mine = [...chosen];
  files = mine;
  const read = await readFiles(mine, readOptions.value).catch(messageOf);
  if (files !== mine) return;
  byId("file-error").textContent = typeof read === "string" ? read : "";
  if (typeof read === "string") return;
  inputs = new Map([...sampleInputs(), ...read]);
  await update();
}

editor.addEventListener("input", () => {
  recipeChoice.value = "";
  clearTimeout(typing);
  typing = window.setTimeout(() => update(), TYPING_PAUSE_MS);
});
recipeChoice.addEventListener("change", () => {
  editor.value = RECIPES[recipeChoice.value];
  void update();
});
backendChoice.addEventListener("change", () => update());
byId("time").addEventListener("click", () => update({ alwaysTime: true }));
filePicker.addEventListener("change", () => load(filePicker.files ?? []));
readOptions.addEventListener("change", () => load(files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  filePicker.files = event.dataTransfer.files;
  void load(filePicker.files);
});

recipeChoice.append(...Object.keys(RECIPES).map((name, index) => new Option(name, name, false, index === 0)));
editor.value = RECIPES[recipeChoice.value];
for (const [name, executor] of await opening)
  if (typeof executor !== "string") backendChoice.append(new Option(name));
await update();
