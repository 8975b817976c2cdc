import { getEventListeners } from "node:events";
import { tensor } from "@opfuse/core";
import { add, arange, cumsum, exp, full, mul, sum } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { reference } from "../../backend-reference/src/index.ts";
import { expectRejects, expectThrows } from "../../core/test/support.ts";
import { createExecutor } from "../src/index.ts";
import { hold, mock, openMock } from "./mock-backend.ts";

const x = tensor([1, 2, 3]);
const twoKernels = mul(x, sum(x));
const expectUsable = async (executor) =>
  expect((await executor.evaluate(twoKernels)).toArray()).toEqual([6, 12, 18]);

describe("opening", () => {
  const broken = (name, reason) => ({ name, open: () => Promise.reject(new Error(reason)) });

  test("takes the first backend that opens, and notes why the others did not", async () => {
    const { backend } = await createExecutor({ backend: [broken("npu", "no driver"), mock(), reference()] });
    expect([backend.name, backend.notes]).toEqual(["mock", ["npu did not open: no driver"]]);
  });

  test("gives every reason if none opens", async () => {
    const future = mock({ contract: 99 });
    await expectRejects(
      createExecutor({ backend: [broken("npu", "no driver"), future] }),
      "BACKEND_UNAVAILABLE",
      "no driver",
      "contract 99",
    );
    expect(future.stats.disposed).toBe(1);
  });

  test("closes the backend again if the fallback does not open", async () => {
    const backend = mock();
    await expectRejects(
      createExecutor({ backend, fallback: broken("cpu", "no memory") }),
      "BACKEND_UNAVAILABLE",
      "no memory",
    );
    expect(backend.stats.disposed).toBe(1);
  });

  test.each([
    [undefined],
    [{ backend: "cpu" }],
    [{ backend: [] }],
    [{ backend: reference }],
    [{ backend: mock(), fallback: true }],
  ])("takes only factories' objects, not %o", (options) =>
    expectRejects(createExecutor(options), "CONFIG", "cpu()"),
  );
});

describe("work in flight", () => {
  test("concurrent calls each get their own result, and a failure spoils no other", async () => {
    const { executor, hooks } = await openMock();
    hooks.run = async ({ scalars }) => {
      await new Promise(setImmediate);
      if (scalars[0] === 2) throw new Error("device hung");
    };
    const calls = [0, 1, 2, 3].map((factor) => executor.evaluate(sum(mul(twoKernels, factor))));
    await expectRejects(calls.splice(2, 1)[0], "DEVICE", "mock", "device hung");
    expect((await Promise.all(calls)).map((total) => total.item())).toEqual([0, 36, 108]);
    expect(executor.memory().liveBytes).toBe(0);
  });

  test("a failed preparation is tried again", async () => {
    const { executor, hooks } = await openMock();
    hooks.prepare = () => Promise.reject(new Error("disk full"));
    await expectRejects(executor.evaluate(twoKernels), "DEVICE", "disk full");
    hooks.prepare = undefined;
    await expectUsable(executor);
  });

  test("inputs are pinned from the moment of the call", async () => {
    const { executor, hooks } = await openMock();
    const resident = await executor.evaluate(x, { resident: true });
    const gate = hold(hooks);
    const pending = [executor.evaluate(twoKernels), executor.evaluate(mul(resident, 2)), resident.read()];
    resident.dispose();
    gate.release();
    expect((await Promise.all(pending)).map(({ data }) => data.join())).toEqual([
      "6,12,18",
      "2,4,6",
      "1,2,3",
    ]);
    expect(executor.memory().liveBytes).toBe(0);
  });

  test.each(["synchronize", "dispose"])("%s waits for accepted work", async (method) => {
    const { executor, hooks } = await openMock();
    const gate = hold(hooks);
    const order = [];
    const work = executor.evaluate(twoKernels).then(({ data }) => data.join());
    const waiting = executor[method]().then(() => order.push(method));
    await gate.reached;
    await new Promise(setImmediate);
    order.push("released");
    gate.release();
    await waiting;
    expect([await work, order]).toEqual(["6,12,18", ["released", method]]);
  });

  test("dispose releases everything once, and later use is an error", async () => {
    const { executor, stats } = await openMock();
    const resident = await executor.evaluate(twoKernels, { resident: true });
    const compiled = executor.compile((a) => exp(a));
    await compiled(x);
    await Promise.all([executor.dispose(), executor[Symbol.asyncDispose]()]);
    expect([stats.buffers.size, stats.disposed]).toEqual([0, 1]);
    for (const use of [executor.evaluate(x), compiled(x), resident.read(), executor.synchronize()])
      await expectRejects(use, "DISPOSED");
    expectThrows(() => executor.explain(x), "DISPOSED");
    resident.dispose();
    expect(executor.memory()).toMatchObject({ liveBytes: 0, pooledBytes: 0 });
  });
});

describe("an abort rejects with the signal's reason", () => {
  const reason = new Error("changed my mind");

  test("before the call", async () => {
    const { executor, stats } = await openMock();
    await expect(executor.evaluate(twoKernels, { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    expect(stats.launched).toBe(0);
  });

  test.each([
    ["prepare", 0],
    ["run", 1],
  ])("during %s", async (phase, launched) => {
    const { executor, hooks, stats } = await openMock();
    const [gate, controller] = [hold(hooks, phase), new AbortController()];
    const pending = executor.evaluate(twoKernels, { signal: controller.signal, resident: true });
    await gate.reached;
    controller.abort(reason);
    gate.release();
    await expect(pending).rejects.toBe(reason);
    expect([stats.launched, executor.memory().liveBytes]).toEqual([launched, 0]);
    await expectUsable(executor);
  });

  test("in the queue, without waiting for the work ahead", async () => {
    const { executor, hooks, stats } = await openMock();
    const [gate, controller] = [hold(hooks), new AbortController()];
    const ahead = executor.evaluate(exp(x));
    const queued = executor.evaluate(twoKernels, { signal: controller.signal });
    controller.abort(reason);
    await expect(queued).rejects.toBe(reason);
    gate.release();
    await Promise.all([ahead, executor.synchronize()]);
    expect(stats.launched).toBe(1);
  });

  test("for hundreds of calls that share it, through one listener", async () => {
    const { executor, hooks } = await openMock();
    const [gate, controller] = [hold(hooks, "prepare"), new AbortController()];
    const calls = Array.from({ length: 200 }, () =>
      executor.evaluate(twoKernels, { signal: controller.signal }),
    );
    const listeners = getEventListeners(controller.signal, "abort").length;
    controller.abort(reason);
    const outcomes = await Promise.allSettled(calls);
    gate.release();
    expect(outcomes).toEqual(new Array(200).fill({ status: "rejected", reason }));
    expect(listeners).toBe(1);
  });

  test("among many small nodes on the reference", async () => {
    await using executor = await createExecutor({ backend: reference() });
    const chain = Array.from({ length: 200 }).reduce((y) => add(y, 1), full([10_000], 0));
    const controller = new AbortController();
    setImmediate(() => controller.abort(reason));
    await expect(executor.evaluate(chain, { signal: controller.signal })).rejects.toBe(reason);
  });

  test("and a signal that never fires keeps no listener", async () => {
    const { executor } = await openMock();
    const { signal } = new AbortController();
    await Promise.all([exp(x), twoKernels].map((tree) => executor.evaluate(tree, { signal })));
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });
});

describe("memory", () => {
  test("a repeated plan allocates nothing, and compiles nothing for new numbers", async () => {
    const { executor, stats } = await openMock();
    await executor.evaluate(add(twoKernels, 0));
    const { allocated, compiled } = stats;
    for (let round = 1; round < 10_000; round++) await executor.evaluate(add(twoKernels, round / 2));
    expect(stats).toMatchObject({ allocated, compiled });
  });

  test("a temporary is freed at its last use", async () => {
    const { executor } = await openMock({}, { fuse: false });
    let chain = full([1024], 1);
    for (let step = 0; step < 20; step++) chain = add(chain, 1);
    expect(executor.explain(chain).workspaceBytes).toBe(2 * 4096);
    await executor.evaluate(chain);
    expect(executor.memory()).toEqual({ liveBytes: 0, pooledBytes: 2 * 4096, peakBytes: 2 * 4096 });
  });

  test("the pool is bounded in bytes and in blocks", async () => {
    const { executor, stats } = await openMock({ limits: { totalBytes: 2 ** 20 } });
    for (let size = 1000; size < 40_000; size *= 1.1)
      await executor
        .evaluate(tensor(new Float32Array(size)), { resident: true })
        .then((each) => each.dispose());
    expect(executor.memory().pooledBytes).toBeLessThanOrEqual(2 ** 18);
    for (const each of await executor.evaluate(new Array(1000).fill(x), { resident: true })) each.dispose();
    expect(stats.buffers.size).toBeLessThanOrEqual(256);
  });

  test("the plan cache keeps recent plans and drops old ones", async () => {
    const { executor, stats } = await openMock();
    for (let size = 1; size <= 1000; size++) executor.explain(arange(size));
    executor.explain(arange(990));
    expect(stats.compiled).toBe(1000);
    executor.explain(arange(1));
    expect(stats.compiled).toBe(1001);
  });

  test.each([
    ["the device", { totalBytes: 2 ** 16 }],
    ["one buffer", { bufferBytes: 2 ** 16 }],
  ])("a tensor too large for %s is refused before any work", async (_, limits) => {
    const { executor, stats } = await openMock({ limits });
    await expectRejects(
      executor.evaluate(cumsum(full([2 ** 20], 1), 0)),
      "OUT_OF_MEMORY",
      "4194304",
      "65536",
    );
    expect([stats.launched, stats.allocated]).toEqual([0, 0]);
    await expectUsable(executor);
  });

  test("memory that resident tensors hold is available again once they are disposed", async () => {
    const { executor } = await openMock({ limits: { totalBytes: 2 ** 16 } });
    const take = () => executor.evaluate(full([10_000], 1), { resident: true });
    const first = await take();
    await expectRejects(take(), "OUT_OF_MEMORY", "Dispose");
    first.dispose();
    expect((await take()).shape).toEqual([10_000]);
  });
});
