// What happens around a kernel that is still running.

import { setTimeout as sleep } from "node:timers/promises";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import {
  arange,
  broadcastTo,
  cummax,
  cumsum,
  equal,
  exp,
  flip,
  full,
  gather,
  logsumexp,
  mul,
  sum,
} from "@opfuse/ops";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { backendOver } from "../src/backend.js";
import { host } from "../src/host.node.js";
import { cpu } from "../src/index.js";
import { WasmEngine } from "../src/wasm/engine.js";
import { inProcess, open } from "./support.js";

/** Seconds of work on next to no memory. */
const longJob = (rows = 2 ** 15 - 1) =>
  logsumexp(broadcastTo(tensor(new Float32Array(2 ** 16)), [rows, 2 ** 16]));
const ones = (size) => tensor(new Float32Array(size).fill(1));
const transfer = (buffer) => structuredClone(buffer, { transfer: [buffer] });
const shrink = (buffer) => buffer.resize(1024);

describe.each(CPU_ENGINES)("cpu:%s", (engine) => {
  test("a long kernel lets timers run, stops on abort, and leaves the executor usable", async () => {
    const executor = await open({ engine, threads: 2 });
    await executor.evaluate(longJob(2));
    const controller = new AbortController();
    const evaluation = executor.evaluate(longJob(), { signal: controller.signal });
    for (let tick = 0; tick < 5; tick++) await sleep(5);
    controller.abort("enough");
    await expect(evaluation).rejects.toBe("enough");
    expect(executor.memory().liveBytes).toBe(0);
    expect((await executor.evaluate(longJob(2))).item()).toBeCloseTo(17 * Math.LN2, 5);
  });

  test("hundreds of evaluations at once, on several executors, each get their own answer", async () => {
    const executors = await Promise.all([2, 3, 1].map((threads) => open({ engine, threads })));
    const sizes = Array.from({ length: 300 }, (_, index) => 1 + ((index * 7919) % 300_000));
    const totals = await Promise.all(
      sizes.map((size, index) => executors[index % 3].evaluate(sum(mul(ones(size), 3)))),
    );
    expect(totals.map((total) => total.item())).toEqual(sizes.map((size) => 3 * size));
  });

  test("disposing of an input and then the executor, mid-run, changes nothing", async () => {
    const executor = await open({ engine, threads: 2 });
    const x = await executor.evaluate(ones(2 ** 16), { resident: true });
    const evaluation = executor.evaluate(sum(broadcastTo(x, [2 ** 10, 2 ** 16])));
    x.dispose();
    await Promise.all([executor.evaluate(full([2 ** 16], 7), { resident: true }), executor.dispose()]);
    expect((await evaluation).item()).toBe(2 ** 26);
    expect(executor.memory()).toMatchObject({ liveBytes: 0, pooledBytes: 0 });
  });

  test.each([
    ["transferring", "input", transfer],
    ["transferring", "out", transfer],
    ["shrinking", "input", shrink],
    ["shrinking", "out", shrink],
  ])("%s the %s array mid-run is a SHAPE error", async (_, which, spoil) => {
    const executor = await open({ engine, threads: 2 });
    const resizable = () => new Float32Array(new ArrayBuffer(2 ** 26, { maxByteLength: 2 ** 26 }));
    const arrays = { input: resizable(), out: resizable() };
    const graph = exp(tensor(arrays.input, { copy: false }));
    await executor.evaluate(graph, { out: arrays.out });
    const evaluation = executor.evaluate(graph, { out: arrays.out });
    spoil(arrays[which].buffer);
    await expect(evaluation).rejects.toMatchObject({ code: "SHAPE" });
  });

  test("an out array that overlaps the input gets the right result", async () => {
    const executor = await open({ engine, threads: 2 });
    const storage = new Float32Array(100_003).fill(1);
    const [input, out] = [storage.subarray(0, -3), storage.subarray(3)];
    await executor.evaluate(cumsum(tensor(input, { copy: false }), 0), { out });
    expect(out.findIndex((total, index) => total !== index + 1)).toBe(-1);
  });

  test("any nonzero byte of a borrowed bool is true", async () => {
    const executor = await open({ engine });
    const x = tensor(Uint8Array.of(2, 0, 255, 1), { dtype: "bool", copy: false });
    const results = await executor.evaluate([
      x,
      flip(x, 0),
      gather(x, 0, arange(4)),
      cummax(x, 0).indices,
      sum(x),
      equal(x, tensor([true, false, true, true])),
    ]);
    expect(results.map(({ data }) => data.join(""))).toEqual(["1011", "1101", "1011", "0023", "3", "1"]);
  });

  test.each([-1, 200_000, 2 ** 31 - 1])(
    "the gather index %i, among good ones, is a SHAPE error",
    async (bad) => {
      const executor = await open({ engine, threads: 2 });
      const index = tensor(new Int32Array(200_000).with(199_999, bad));
      await expect(executor.evaluate(gather(ones(200_000), 0, index))).rejects.toMatchObject({
        code: "SHAPE",
      });
    },
  );

  test("worker threads each run their own executor, and the process then exits without any dispose", async () => {
    const job = `
      const [{ cpu }, { createExecutor }, ops] = await Promise.all(
        ["@opfuse/backend-cpu", "@opfuse/executor", "@opfuse/ops"].map((name) => import(name)));
      const executor = await createExecutor({ backend: cpu({ engine: "${engine}", threads: 2 }) });
      let total = 0n;
      for (let round = 0; round < 50; round++) total += (await executor.evaluate(ops.sum(ops.arange(2 ** 20)))).item();
      console.log(String(total));`;
    const output = await inProcess(`
      import { Worker } from "node:worker_threads";
      for (let count = 0; count < 3; count++) new Worker(${JSON.stringify(`(async () => {${job}})()`)}, { eval: true, execArgv: [] });
      {${job}}`);
    expect(output.split("\n")).toEqual(new Array(4).fill(String(25 * 2 ** 20 * (2 ** 20 - 1))));
  });
});

describe("cpu:wasm", () => {
  async function withThreads(spawn) {
    const backend = {
      name: "wasm",
      open: async () => backendOver(new WasmEngine({ ...host, spawn }, 2), []),
    };
    const executor = await createExecutor({ backend });
    onTestFinished(() => executor.dispose());
    return executor;
  }

  test("a worker that dies in a shared scan gives DEVICE, and is replaced", async () => {
    let [spawned, jobs, doomed] = [0, 0, true];
    const executor = await withThreads((source, events) => {
      const thread = host.spawn(source, events);
      spawned++;
      const post = (message) => {
        thread.post(message);
        if (++jobs === 5 && doomed) thread.terminate();
      };
      return { ...thread, post };
    });
    const scan = (size) => executor.evaluate(sum(cumsum(full([size], 1, { dtype: "float64" }), 0)));
    await expect(scan(2 ** 30)).rejects.toMatchObject({ code: "DEVICE" });
    doomed = false;
    expect((await scan(2 ** 22)).item()).toBe(2 ** 21 * (2 ** 22 + 1));
    expect(spawned).toBe(3);
  });

  test("equal stops reading once it has found a difference", async () => {
    const engine = new WasmEngine(host, 1);
    const executor = await createExecutor({
      backend: { name: "wasm", open: async () => backendOver(engine, []) },
    });
    onTestFinished(() => executor.dispose());
    const data = new Float32Array(2 ** 20).fill(1);
    const x = await executor.evaluate(tensor(data), { resident: true });
    await executor.evaluate(equal(ones(1), full([1], 1)));
    // With the input moved to the zeros at the end of memory, reading more than its first eighth traps.
    const end = engine.allocate(2 ** 23);
    engine.addressOf = (region) =>
      region.bytes === data.byteLength ? end.address + end.bytes - 2 ** 19 : region.address;
    expect((await executor.evaluate(equal(x, full([2 ** 20], 1)))).item()).toBe(false);
    await expect(executor.evaluate(equal(x, full([2 ** 20], 0)))).rejects.toMatchObject({ code: "DEVICE" });
  });

  test("where workers are forbidden, one thread does the work", async () => {
    const executor = await withThreads(() => {
      throw new Error("not allowed");
    });
    expect((await executor.evaluate(sum(arange(2 ** 20)))).item()).toBe(2n ** 19n * (2n ** 20n - 1n));
  });

  test("past 4 GiB is OUT_OF_MEMORY, and the executor stays usable", async () => {
    const executor = await open({ engine: "wasm" });
    await expect(executor.evaluate(full([2 ** 30], 1), { resident: true })).rejects.toMatchObject({
      code: "OUT_OF_MEMORY",
    });
    expect((await executor.evaluate(sum(ones(5)))).item()).toBe(5);
  });
});

test("the event loop turns between small kernels, by the time that they take", async () => {
  await using executor = await createExecutor({ backend: cpu({ threads: 1 }), fuse: false });
  const chain = Array.from({ length: 20 }).reduce((x) => exp(x), ones(4));
  await executor.evaluate(chain);
  let [now, turns] = [performance.now(), 0];
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
  let timer = setImmediate(function count() {
    turns++;
    timer = setImmediate(count);
  });
  await executor.evaluate(chain);
  clearImmediate(timer);
  expect(turns).toBeGreaterThan(4);
});

test("the event loop turns while a plan's kernels are printed", async () => {
  await using executor = await createExecutor({ backend: cpu({ threads: 1 }) });
  const chain = (length) => Array.from({ length }).reduce((x) => cumsum(exp(x), 0), ones(length + 1));
  let turns = 0;
  let timer = setImmediate(function count() {
    turns++;
    timer = setImmediate(count);
  });
  await executor.evaluate(Array.from({ length: 12 }, (_, index) => chain(index + 1)));
  clearImmediate(timer);
  expect(turns).toBeGreaterThan(2);
});
