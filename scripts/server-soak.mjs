// Works as a server would, for a long time, and reports its memory and the event loop's pauses: docs/limits.md.
import { once } from "node:events";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { createExecutor, formula, tensor } from "../packages/opfuse/dist/index.js";

const MOST_ELEMENTS = 2 ** 22;
/** The last third of a run may hold this much more than the middle one. The first fills the caches. */
const MOST_GROWTH = 1.1;

const CAUSAL_STEPS = [
  "exp(# / 1000)",
  "xlogy(#, x)",
  "cumsum(#, 0)",
  "cummax(#, 0).values",
  "rollingStd(#, 0, 20)",
  "ewmMean(#, 0, { span: 9 })",
  "shift(#, 0, 1) - x",
  "softmax(#, 1)",
];
const STEPS = [...CAUSAL_STEPS, "sort(#, 0).values", "rank(#, 1)", "grad(sum(tanh(#)), x)"];
const ENDINGS = ["#", "sum(#, 0)", "amax(#, 1)", "quantile(#, 0.05, 0)", "matmul(transpose(#, 0, 1), x)"];

const pick = (choices) => choices[Math.floor(Math.random() * choices.length)];
const logUniform = (most) => Math.floor(most ** Math.random());
const drawChain = (steps, length) =>
  length === 0 ? "x" : pick(steps).replace("#", `(${drawChain(steps, length - 1)})`);

const prices = Float64Array.from({ length: MOST_ELEMENTS }, () => 50 + 100 * Math.random());
const table = (rows, columns) => tensor(prices.subarray(0, rows * columns), { shape: [rows, columns] });

function drawTable() {
  const columns = logUniform(128);
  return table(logUniform(MOST_ELEMENTS / columns), columns);
}

const counts = { graphs: 0, aborted: 0, pushes: 0, workers: 0 };

/** There are many more such graphs than any cache holds. */
async function runGraph(executor) {
  const graph = formula(pick(ENDINGS).replace("#", drawChain(STEPS, logUniform(5))), { x: drawTable() });
  const signal = Math.random() < 0.2 ? AbortSignal.timeout(logUniform(10)) : undefined;
  try {
    const result = await executor.evaluate(graph, { signal, resident: Math.random() < 0.3 });
    result.dispose?.();
    counts.graphs++;
  } catch (error) {
    if (error !== signal?.reason) throw error;
    counts.aborted++;
  }
}

/** Saved and resumed after each push, and held to a plain loop. */
async function runStream(executor) {
  const text = `{ peak: amax(x), rows: ${drawChain(CAUSAL_STEPS, logUniform(4))} }`;
  const columns = logUniform(16);
  let [state, expected] = [undefined, -Infinity];
  for (let push = 0; push < 4; push++) {
    const stream = executor.stream((x) => formula(text, { x }), { state });
    const batch = table(logUniform(4096), columns);
    const { peak } = await stream.push(batch);
    expected = batch.data.reduce((most, price) => Math.max(most, price), expected);
    if (peak.item() !== expected) throw new Error(`${text} gave a peak of ${peak.item()}, not ${expected}`);
    state = await stream.save();
    stream.dispose();
    counts.pushes++;
  }
}

/** It never disposes of its executor, and is ended in the middle of its work. */
async function runWorker(backend) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { backend } });
  await once(worker, "message");
  await delay(logUniform(200));
  await worker.terminate();
  counts.workers++;
}

async function workUntilEnded() {
  const executor = await createExecutor(workerData);
  for (;;) {
    await runGraph(executor);
    parentPort.postMessage("working");
  }
}

async function serve({ backend, minutes }) {
  const executor = await createExecutor({ backend });
  const end = performance.now() + minutes * 60_000;
  const every = async (milliseconds, work) => {
    while (performance.now() < end) await delay(2 * milliseconds * Math.random()).then(work);
  };
  const megabytes = [];
  const pauses = monitorEventLoopDelay({ resolution: 1 });
  pauses.enable();
  await Promise.all([
    ...[1, 2, 3, 4].map(() => every(400, () => runGraph(executor))),
    every(1000, () => runStream(executor)),
    every(10_000, () => runWorker(backend)),
    every(200, () => megabytes.push(process.memoryUsage.rss() / 1e6)),
  ]);

  const medians = [0, 1, 2].map((third) => {
    const part = megabytes.slice((third * megabytes.length) / 3, ((third + 1) * megabytes.length) / 3);
    return Math.round(part.sort((a, b) => a - b)[part.length >> 1]);
  });
  const [usual, worst] = [pauses.percentile(99.9), pauses.max].map((pause) => (pause / 1e6).toFixed(1));
  console.log(`${executor.backend.name}, ${minutes} minutes:`, counts);
  console.log(`Median resident memory in each third: ${medians.join(", ")} MB`);
  console.log(`Event loop pauses: 99.9% under ${usual} ms, the worst ${worst} ms`);
  if (medians[2] > MOST_GROWTH * medians[1]) throw new Error("Memory grew.");
}

const options = { backend: { type: "string", default: "cpu" }, minutes: { type: "string", default: "30" } };
await (isMainThread ? serve(parseArgs({ options }).values) : workUntilEnded());
