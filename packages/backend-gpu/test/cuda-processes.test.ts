// gpu:cuda in processes and threads of its own, from the built package.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openCuda } from "../src/host.browser.js";
import { coded, emptyFolder } from "./cuda-host.js";
import { folder } from "./cuda-standin.js";

const PRELUDE = `
  import { gpu } from "@opfuse/backend-gpu";
  import { tensor } from "@opfuse/core";
  import { createExecutor } from "@opfuse/executor";
  import { sum } from "@opfuse/ops";
  const open = () => createExecutor({ backend: gpu({ engine: "cuda" }) });
  const total = async (executor, ...values) => (await executor.evaluate(sum(tensor(values), 0))).item();
  const print = (value) => console.log(JSON.stringify(value));
  const failure = ({ code, message }) => ({ code, message });
`;

/** The process must end by itself. */
function printedBy(script: string, driverFolder = folder) {
  const env = { ...process.env, LD_LIBRARY_PATH: driverFolder, OPFUSE_CACHE_DIR: emptyFolder() };
  const options = { cwd: new URL("..", import.meta.url), env, encoding: "utf8", timeout: 100_000 } as const;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module", "-e", PRELUDE + script], options));
}

test("worker threads share a card with an executor that is left open", () => {
  const inWorker = `${PRELUDE}
    import { parentPort, workerData } from "node:worker_threads";
    const executor = await open();
    parentPort.postMessage(await total(executor, workerData, 1));
    await executor.dispose();`;
  const [totals, { live, violations }] = printedBy(`
    import { once } from "node:events";
    import { Worker } from "node:worker_threads";
    import koffi from "koffi";
    const executor = await open();
    const totals = await Promise.all([10, 20].map(async (workerData) => {
      const worker = new Worker(${JSON.stringify(inWorker)}, { eval: true, workerData });
      return (await Promise.all([once(worker, "message"), once(worker, "exit")]))[0][0];
    }));
    totals.push(await total(executor, 30, 1));
    print([totals, JSON.parse(koffi.load("libcuda.so.1").func("const char *standinReport()")())]);`);
  expect([totals, violations]).toEqual([[11, 21, 31], []]);
  expect(live).toMatchObject({ context: 1, stream: 1 });
});

test("work rejects if the helper thread dies", () => {
  const printed = printedBy(`
    let helper;
    process.on("worker", (worker) => (helper = worker));
    const executor = await open();
    await helper.terminate();
    print(await total(executor, 1, 2).catch(failure));
    await executor.dispose();`);
  expect(printed).toEqual(coded("DEVICE", /lost its helper thread/));
});

test("koffi is loaded only on opening, and a driver that does not load is named", () => {
  const broken = emptyFolder();
  writeFileSync(join(broken, "libcuda.so.1"), "no library");
  const printed = printedBy(
    `const hasKoffi = () => process.report.getReport().sharedObjects.some((path) => path.includes("koffi"));
    gpu({ engine: "cuda" });
    print([hasKoffi(), await open().catch(failure), hasKoffi()]);`,
    broken,
  );
  expect(printed).toEqual([false, coded("BACKEND_UNAVAILABLE", /libcuda.so.1 did not load.*Install/), true]);
});

test("in a browser it is unavailable", async () => {
  await expect(openCuda({})).rejects.toMatchObject(coded("BACKEND_UNAVAILABLE", /browser/));
});
