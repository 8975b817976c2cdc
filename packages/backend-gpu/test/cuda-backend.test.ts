import { chmodSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tensor } from "@opfuse/core";
import { add, cumsum, gather, mul } from "@opfuse/ops";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PtxCompiler } from "../src/cuda/ptx/compiler.js";
import { gpu } from "../src/index.js";
import { calls, coded, emptyFolder, open } from "./cuda-host.js";
import { configure, hold, inject, report, takeViolations, useStandin } from "./cuda-standin.js";

useStandin();

const MIB = 2 ** 20;
const doubled = () => mul(tensor(Float64Array.of(1, 2, 3)), 2);
const DOUBLED = Float64Array.of(2, 4, 6);
const bytesOf = (mebibytes: number, value = 0) => tensor(new Uint8Array(mebibytes * MIB).fill(value));
const RESIDENT = { resident: true } as const;

type Executor = Awaited<ReturnType<typeof open>>;

const expectUsable = async (executor: Executor) =>
  expect((await executor.evaluate(doubled())).data).toEqual(DOUBLED);

/** Keeps the card busy until the test lets it go, or ends. */
function holdCard() {
  hold(true);
  onTestFinished(() => hold(false));
}

describe("opening", () => {
  test("names the card that was asked for, and says that it is unproven", async () => {
    configure({ architecture: 75 });
    const { backend } = await open({ ordinal: 1 });
    expect(backend).toMatchObject({
      name: "gpu:cuda",
      description: expect.stringMatching(/stand-in.*card 1, sm_75, CUDA \d+\.\d/),
      notes: [expect.stringContaining("not been tested on a real card")],
    });
  });

  test("refuses a card that is not there, or is too old", async () => {
    await expect(open({ ordinal: 2 })).rejects.toMatchObject(coded("BACKEND_UNAVAILABLE", /Card 2.*sees 2/));
    configure({ architecture: 61 });
    await expect(open()).rejects.toMatchObject(coded("BACKEND_UNAVAILABLE", /6\.1, and 7\.0 is needed/));
    expect(() => gpu({ engine: "cuda", ordinal: -1 })).toThrow(/ordinal must be a whole number/);
  });

  test.each([
    ["cuInit", 100, /CUDA_ERROR_NO_DEVICE.*CUDA_VISIBLE_DEVICES/],
    ["cuDevicePrimaryCtxRetain", 46, /compute mode/],
    ["cuStreamCreate", 999, /status 999/],
    ["cuMemHostAlloc", 2, /cuMemHostAlloc failed/],
    ["cuMemAlloc_v2", 2, /cuMemAlloc_v2 failed/],
  ])("leaves nothing behind if %s fails", async (name, status, message) => {
    inject(name, status);
    await expect(open()).rejects.toMatchObject(coded("BACKEND_UNAVAILABLE", message));
  });

  test("is never gpu's own choice", async () => {
    const backend = await gpu()
      .open()
      .catch(() => undefined);
    await backend?.dispose();
    expect(calls("cuInit")).toBe(0);
  });

  test("two executors on two cards share a thread", async () => {
    await Promise.all([await open(), await open({ ordinal: 1 })].map(expectUsable));
  });
});

describe("modules", () => {
  test("explain shows the PTX without compiling it", async () => {
    expect((await open()).explain(doubled()).kernels[0].source).toContain(".visible .entry");
    expect(calls("cuLinkCreate_v2")).toBe(0);
  });

  test("are compiled once for each architecture, and again if the file is damaged or refused", async () => {
    const cacheDir = emptyFolder();
    const compilesAfter = async (change = () => {}) => {
      const before = calls("cuLinkComplete");
      change();
      const executor = await open({ cacheDir });
      await Promise.all([expectUsable(executor), expectUsable(executor)]);
      await executor.dispose();
      return calls("cuLinkComplete") - before;
    };
    const cubin = () => join(cacheDir, String(readdirSync(cacheDir).find((name) => name.endsWith(".cubin"))));
    expect(await compilesAfter()).toBe(1);
    expect(await compilesAfter()).toBe(0);
    expect(await compilesAfter(() => truncateSync(cubin(), 40))).toBe(1);
    expect(await compilesAfter(() => inject("cuModuleLoadData", 209))).toBe(1);
    expect(await compilesAfter(() => configure({ architecture: 80 }))).toBe(1);
  });

  test("are not kept in a folder that others can write to", async () => {
    const cacheDir = emptyFolder();
    chmodSync(cacheDir, 0o777);
    const executor = await open({ cacheDir });
    await expectUsable(executor);
    expect(executor.backend.notes.join()).toContain("not kept on disk");
    expect(readdirSync(cacheDir)).toEqual([]);
  });

  test("bad PTX is reported with the compiler's log", async () => {
    const launch = { ptx: "nonsense", blocks: 1, threads: 128, parameters: () => new Uint8Array(8) };
    vi.spyOn(PtxCompiler.prototype, "compile").mockReturnValueOnce({
      source: "",
      launches: [launch],
      scratchBytes: [],
      gathers: [],
    });
    await expect((await open()).evaluate(doubled())).rejects.toMatchObject(
      coded("DEVICE", /CUDA_ERROR_INVALID_PTX.*\n.*line 1/),
    );
    expect(takeViolations()).toHaveLength(1);
  });

  test.each([
    ["cuLinkAddData_v2", 218, /CUDA_ERROR_INVALID_PTX.*fault in opfuse/],
    ["cuModuleGetFunction", 500, /cuModuleGetFunction failed/],
    ["cuLaunchKernel", 701, /cuLaunchKernel failed/],
  ])("a failure of %s is not remembered", async (name, status, message) => {
    const executor = await open();
    inject(name, status);
    await expect(executor.evaluate(doubled())).rejects.toMatchObject(coded("DEVICE", message));
    await expectUsable(executor);
  });
});

describe("memory", () => {
  test("an array larger than the pinned memory goes there and back in parts", async () => {
    const executor = await open();
    const data = new Uint32Array(5 * MIB + 3).map((_, at) => at);
    const resident = await executor.evaluate(tensor(data, { copy: false }), RESIDENT);
    const { data: back } = await resident.read();
    expect(Buffer.from(back.buffer).equals(Buffer.from(data.buffer))).toBe(true);
    expect([calls("cuMemcpyHtoDAsync_v2"), calls("cuMemcpyDtoHAsync_v2"), calls("cuMemHostAlloc")]).toEqual([
      6, 6, 1,
    ]);
  });

  test("a repeated call on resident tensors allocates, copies and waits for nothing", async () => {
    const executor = await open();
    const x = await executor.evaluate(tensor(Float32Array.of(1, 2, 3)), RESIDENT);
    const step = async () => (await executor.evaluate(cumsum(x, 0), RESIDENT)).dispose();
    await step();
    const before = report().calls;
    await step();
    const after = report().calls;
    expect(
      Object.keys(after)
        .filter((name) => after[name] !== before[name])
        .sort(),
    ).toEqual(["cuCtxSetCurrent", "cuLaunchKernel"]);
  });

  test("running out leaves the executor and its tensors usable", async () => {
    const executor = await open();
    const kept = await executor.evaluate(doubled(), RESIDENT);
    configure({ memoryBytes: MIB });
    await expect(executor.evaluate(bytesOf(2), RESIDENT)).rejects.toMatchObject(
      coded("OUT_OF_MEMORY", /CUDA_ERROR_OUT_OF_MEMORY.*Dispose of/),
    );
    expect((await kept.read()).data).toEqual(DOUBLED);
    await expectUsable(executor);
  });

  test("an allocation waits for the room of pooled buffers that queued work still uses", async () => {
    const executor = await open();
    // Another process has taken the rest of the card.
    configure({ memoryBytes: 4 * MIB });
    (await executor.evaluate(bytesOf(2), RESIDENT)).dispose();
    const larger = await executor.evaluate(bytesOf(3, 7), RESIDENT);
    expect((await larger.read()).data.at(-1)).toBe(7);
    expect(calls("cuMemFree_v2")).toBe(1);
  });

  test("a bad index is reported once", async () => {
    const executor = await open();
    const pick = (index: number) => executor.evaluate(gather(doubled(), 0, tensor(Int32Array.of(index))));
    await expect(pick(5)).rejects.toMatchObject(coded("SHAPE", /5/));
    expect((await pick(2)).data).toEqual(Float64Array.of(6));
  });
});

describe("waiting", () => {
  test.each([
    ["a result", (executor: Executor, signal: AbortSignal) => executor.evaluate(doubled(), { signal })],
    [
      "a gather's check",
      (executor: Executor, signal: AbortSignal) =>
        executor.evaluate(gather(doubled(), 0, tensor(Int32Array.of(9))), { signal, resident: true }),
    ],
    [
      "pinned memory",
      (executor: Executor, signal: AbortSignal) => executor.evaluate(bytesOf(17), { signal, resident: true }),
    ],
  ])("for %s lets timers run, and ends on an abort", async (_, start) => {
    const [executor, controller] = [await open(), new AbortController()];
    holdCard();
    const outcome = start(executor, controller.signal);
    await vi.waitUntil(() => calls("cuStreamQuery") > 2, { timeout: 20_000 });
    controller.abort("enough");
    await expect(outcome).rejects.toBe("enough");
    hold(false);
    await expectUsable(executor);
  });

  test("a busy card is never given so many commands that the driver would block", async () => {
    const executor = await open();
    let total = await executor.evaluate(tensor(Int32Array.of(0)), RESIDENT);
    holdCard();
    const counting = (async () => {
      for (let step = 0; step < 300; step++) total = await executor.evaluate(add(total, 1), RESIDENT);
    })();
    await vi.waitUntil(() => calls("cuStreamQuery") > 2, { timeout: 20_000 });
    expect(calls("cuLaunchKernel")).toBeLessThanOrEqual(256);
    hold(false);
    await counting;
    expect((await total.read()).data).toEqual(Int32Array.of(300));
  });

  test("dispose waits for queued work, with the event loop free", async () => {
    const executor = await open();
    await executor.evaluate(doubled(), RESIDENT);
    holdCard();
    expect(await Promise.race([executor.dispose(), sleep(50, "waiting")])).toBe("waiting");
    expect(calls("cuMemFree_v2")).toBe(0);
  });

  test("a lost context rejects all further work, and the executor can still be disposed of", async () => {
    const executor = await open();
    const kept = await executor.evaluate(doubled(), RESIDENT);
    inject("task", 719);
    const lost = coded("DEVICE", /CUDA_ERROR_LAUNCH_FAILED.*Restart the process/);
    await expect(executor.synchronize()).rejects.toMatchObject(lost);
    await expect(kept.read()).rejects.toMatchObject(lost);
    await expect(executor.evaluate(cumsum(doubled(), 0))).rejects.toMatchObject(lost);
    await executor.dispose();
  });
});
