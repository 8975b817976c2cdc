import { messageOf } from "@opfuse/core/internal";
import { type BackendName, createExecutor, type Executor, type Tensor } from "opfuse";
import { html } from "./dom.js";

const BROWSER_BACKENDS: readonly BackendName[] = ["cpu:wasm", "gpu:webgpu", "gpu:gpujs", "reference"];
const MAX_RUNS = 9;
const BUDGET_MS = 300;

/** Each backend's executor, or why it did not open. */
export type Backends = ReadonlyMap<string, Executor | string>;

export async function openBackends(): Promise<Backends> {
  const open = async (backend: BackendName) =>
    [backend, await createExecutor({ backend }).catch(messageOf)] as const;
  return new Map(await Promise.all(BROWSER_BACKENDS.map(open)));
}

async function medianMs(
  executor: Executor,
  graph: Record<string, Tensor>,
  signal: AbortSignal,
): Promise<number> {
  await executor.evaluate(graph, { signal });
  const times: number[] = [];
  const deadline = performance.now() + BUDGET_MS;
  do {
    const began = performance.now();
    await executor.evaluate(graph, { signal });
    times.push(performance.now() - began);
  } while (times.length < MAX_RUNS && performance.now() < deadline);
  return times.sort((a, b) => a - b)[times.length >> 1];
}

async function measure(
  executor: Executor | string,
  graph: Record<string, Tensor>,
  signal: AbortSignal,
): Promise<[time: string, note: string]> {
  if (typeof executor === "string") return ["", executor];
  const { description, software } = executor.backend;
  try {
    const time = await medianMs(executor, graph, signal);
    return [
      `${time.toFixed(2)} ms`,
      software ? `${description}; emulated, so no guide to hardware` : description,
    ];
  } catch (error) {
    return ["", messageOf(error)];
  }
}

/** Times one backend after another, so that they do not compete, and adds a row for each. */
export async function showTimings(
  table: HTMLElement,
  backends: Backends,
  graph: Record<string, Tensor>,
  signal: AbortSignal,
): Promise<void> {
  table.replaceChildren();
  for (const [name, executor] of backends) {
    const [time, note] = await measure(executor, graph, signal);
    if (signal.aborted) return;
    table.append(
      html("tr", {}, html("td", {}, name), html("td", {}, time || "–"), html("td", { class: "note" }, note)),
    );
  }
}
