import type { BackendName, Executor, Tensor } from "opfuse";
import { executorOn, withoutAdvice } from "./backends.js";
import { button, html } from "./dom.js";
import type { Offer } from "./notices.js";

const MAX_RUNS = 9;
const BUDGET_MS = 300;

/** What would let a backend run a graph that it refused. */
type Offers = (error: unknown, executor: Executor) => Offer[];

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
  name: BackendName,
  graph: Record<string, Tensor>,
  signal: AbortSignal,
  offers: Offers,
): Promise<[time: string, ...note: (string | Node)[]]> {
  const executor = await executorOn(name).catch(withoutAdvice);
  if (typeof executor === "string") return ["", executor];
  const { description, software } = executor.backend;
  try {
    const time = await medianMs(executor, graph, signal);
    return [
      `${time.toFixed(2)} ms`,
      software ? `${description}; emulated, so no guide to hardware` : description,
    ];
  } catch (error) {
    return [
      "",
      `${withoutAdvice(error)} `,
      ...offers(error, executor).map(({ label, take }) => button(label, take)),
    ];
  }
}

/** Times one backend after another, so that they do not compete, and adds a row for each. */
export async function showTimings(
  table: HTMLElement,
  backends: readonly BackendName[],
  graph: Record<string, Tensor>,
  signal: AbortSignal,
  offers: Offers,
): Promise<void> {
  table.replaceChildren();
  for (const name of backends) {
    const [time, ...note] = await measure(name, graph, signal, offers);
    if (signal.aborted) return;
    table.append(
      html(
        "tr",
        {},
        html("td", {}, name),
        html("td", {}, time || "–"),
        html("td", { class: "note" }, ...note),
      ),
    );
  }
}
