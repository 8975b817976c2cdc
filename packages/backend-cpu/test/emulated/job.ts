// What an emulated Node does: opens `cpu`, runs kernels on several threads, and then some of conformance.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { createExecutor } from "@opfuse/executor";
import { arange, cumsum, sum } from "@opfuse/ops";
import { runConformance } from "../../../conformance/src/index.ts";
import { isQuick } from "../../../conformance/src/quick.ts";
import { cpu } from "../../src/index.js";

const { options, cases, inWorker } = JSON.parse(process.argv[2]);
const executor = await createExecutor({ backend: cpu({ threads: 3, ...options }) });
const total = async () =>
  String((await executor.evaluate(sum(cumsum(arange(2 ** 20, { dtype: "int64" }), 0)))).item());

/** Its end unmaps its kernels and stops its threads, in code that is generated too. */
async function totalInWorker() {
  const worker = new Worker(new URL(import.meta.url), { argv: process.argv.slice(2) });
  const [message] = await once(worker, "message");
  await worker.terminate();
  return message;
}

if (isMainThread) {
  const totals = [...(inWorker ? [await totalInWorker()] : []), await total()];
  const filter = (name) => cases !== undefined && isQuick(name) && new RegExp(cases).test(name);
  const report = String(await runConformance(executor, { filter }));
  writeFileSync("outcome.json", JSON.stringify({ ...executor.backend, totals, report }));
} else parentPort.postMessage(await total());
