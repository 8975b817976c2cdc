// The engines' dealings with a device: whose it is, what is submitted to it, and what happens when it fails.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import {
  add,
  amax,
  cast,
  cummax,
  defineOp,
  equal,
  exp,
  flip,
  floor,
  mul,
  pow,
  remainder,
  sin,
  sub,
  sum,
} from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { gpu } from "../src/index.js";
import { deviceWith, skipsDriver } from "./drivers.js";

const skips = await skipsDriver("SwiftShader", "the GPU backend's device tests");
const open = (options, rest) => createExecutor({ backend: gpu(options), ...rest });
const x = tensor([1, 2, 3]);

test.each([
  [{ engine: "metal" }, 'engine must be one of "webgpu", "gpujs", "cuda", got "metal"'],
  [{ device: 0 }, "device must be a GPUDevice, got 0"],
  [{ adapter: 1 }, "Valid keys: engine, powerPreference, device"],
])("refuses the options %j", (options, message) => {
  expect(() => gpu(options)).toThrow(
    expect.objectContaining({ code: "CONFIG", message: expect.stringContaining(message) }),
  );
});

describe.skipIf(skips).each(["webgpu", "gpujs"])("gpu:%s", (engine) => {
  test("opens a device of its own, and keeps results there", async () => {
    await using executor = await open({ engine });
    expect(executor.backend).toMatchObject({ name: `gpu:${engine}`, software: true });
    using doubled = await executor.evaluate(mul(x, 2), { resident: true });
    expect((await executor.evaluate(add(doubled, x))).toArray()).toEqual([3, 6, 9]);
  });

  test("leaves the caller's device alive", async () => {
    const device = await deviceWith();
    for (const factor of [2, 3]) {
      await using executor = await open({ engine, device });
      expect((await executor.evaluate(mul(x, factor))).toArray()).toEqual([factor, 2 * factor, 3 * factor]);
    }
  });

  test("takes input from shared memory, and keeps any dtype resident", async () => {
    await using executor = await open({ engine });
    const shared = new Float32Array(new SharedArrayBuffer(16), 4, 3).fill(1.5);
    expect((await executor.evaluate(mul(tensor(shared, { copy: false }), 2))).toArray()).toEqual([3, 3, 3]);
    for (const data of [Int32Array.of(2 ** 24 + 1), Float64Array.of(0.1), Int8Array.of(-1, 2, -3)]) {
      using resident = await executor.evaluate(tensor(data), { resident: true });
      expect((await resident.read()).data).toEqual(data);
    }
  });

  test("refuses float64, even inside a user's op, unless there is a fallback", async () => {
    const viaDoubles = defineOp({
      name: "viaDoubles",
      operands: ["x"],
      body: (x) => cast(sub(add(cast(x, "float64"), 2 ** 40), 2 ** 40), "float32"),
    });
    const graph = mul(viaDoubles(mul(x, 2)), 2);
    await using alone = await open({ engine });
    await expect(alone.evaluate(graph)).rejects.toMatchObject({ code: "UNSUPPORTED" });
    await using helped = await open({ engine }, { fallback: reference() });
    expect((await helped.evaluate(graph)).toArray()).toEqual([4, 8, 12]);
    expect(helped.explain(graph).kernels.map(({ backend }) => backend)).toEqual([
      `gpu:${engine}`,
      "reference",
      `gpu:${engine}`,
    ]);
  });

  test("rejects everything once the device is lost", async () => {
    const device = await deviceWith();
    await using executor = await open({ engine, device });
    const resident = await executor.evaluate(mul(x, 2), { resident: true });
    const inFlight = executor.evaluate(mul(resident, 2));
    device.destroy();
    for (const attempt of [
      () => inFlight,
      () => resident.read(),
      () => executor.evaluate(exp(x), { resident: true }),
      () => executor.synchronize(),
    ])
      await expect(attempt()).rejects.toMatchObject({
        code: "DEVICE",
        message: expect.stringContaining("lost"),
      });
  });

  test("rejects when an allocation fails, and then recovers", async () => {
    // As WebGPU does it: the buffer is invalid, and the error goes to the out-of-memory scope.
    const scopes = [];
    let isFull = true;
    const device = await deviceWith({
      pushErrorScope: (real) => (filter) => {
        scopes.push({ filter, error: null });
        real.pushErrorScope(filter);
      },
      popErrorScope: (real) => async () => {
        const [{ error }, popped] = [scopes.pop(), real.popErrorScope()];
        return error ?? popped;
      },
      createBuffer: (real) => (descriptor) => {
        if (!isFull || descriptor.size < 4000) return real.createBuffer(descriptor);
        scopes.findLast(({ filter }) => filter === "out-of-memory").error = { message: "no room" };
        return real.createBuffer({ ...descriptor, usage: 0 });
      },
    });
    await using executor = await open({ engine, device });
    const ones = tensor(new Float32Array(1000).fill(1));
    const outer = mul(
      tensor(new Float32Array(40).fill(1), { shape: [40, 1] }),
      tensor(new Float32Array(25).fill(2)),
    );
    for (const graph of [ones, outer])
      await expect(executor.evaluate(graph, { resident: true })).rejects.toMatchObject({
        code: "OUT_OF_MEMORY",
      });
    isFull = false;
    expect((await executor.evaluate([sum(ones), amax(outer)])).map((result) => result.item())).toEqual([
      1000, 2,
    ]);
  });
});

describe.skipIf(skips)("gpu:webgpu", () => {
  async function counted() {
    const counts = { submit: 0, createBuffer: 0, createShaderModule: 0, createBindGroup: 0, writeBuffer: 0 };
    const counting =
      (name) =>
      (real) =>
      (...args) => {
        counts[name]++;
        return real[name](...args);
      };
    const device = await deviceWith({
      createBuffer: counting("createBuffer"),
      createShaderModule: counting("createShaderModule"),
      createBindGroup: counting("createBindGroup"),
      queue: ({ queue }) => ({
        submit: counting("submit")(queue),
        writeBuffer: counting("writeBuffer")(queue),
      }),
    });
    return { counts, executor: await open({ device }) };
  }

  test("submits a plan once, and compiles and allocates nothing for a new size or number", async () => {
    const { counts, executor } = await counted();
    const run = async (length, factor) => {
      const row = tensor(new Float32Array(length).map((_, n) => n));
      const graph = equal(cummax(flip(cummax(mul(row, factor), 0).values, 0), 0).values, row);
      expect(executor.explain(graph).kernels.length).toBeGreaterThan(1);
      (await executor.evaluate(graph, { resident: true })).dispose();
    };
    await run(20, 2);
    const { createBuffer, createShaderModule } = counts;
    await run(30, 3);
    expect(counts).toMatchObject({ createBuffer, createShaderModule, submit: 2 });
    await executor.dispose();
  });

  test("only submits when a call is repeated, yet follows a new number or tensor", async () => {
    const { counts, executor } = await counted();
    const [first, second] = await executor.evaluate([x, tensor([4, 5, 6])], { resident: true });
    const scale = executor.compile((row, factor) => mul(row, factor), { resident: true });
    (await scale(first, 2)).dispose();
    const before = { ...counts };
    (await scale(first, 2)).dispose();
    expect(counts).toEqual({ ...before, submit: before.submit + 1 });
    for (const [row, factor, expected] of [
      [first, 3, [3, 6, 9]],
      [second, 3, [12, 15, 18]],
    ]) {
      using result = await scale(row, factor);
      expect((await result.read()).toArray()).toEqual(expected);
    }
    await executor.dispose();
  });

  test("a loop of repeated calls lets the event loop turn, and ends when the device is lost", async () => {
    const device = await deviceWith();
    await using executor = await open({ device });
    const resident = await executor.evaluate(x, { resident: true });
    const double = executor.compile((row) => mul(row, 2), { resident: true });
    (await double(resident)).dispose();
    setImmediate(() => device.destroy());
    const loop = async () => {
      for (let call = 0; call < 10_000; call++) (await double(resident)).dispose();
    };
    await expect(loop()).rejects.toMatchObject({ code: "DEVICE", message: expect.stringContaining("lost") });
  });

  test("uploads into a buffer that an earlier kernel of the same plan has yet to read", async () => {
    await using executor = await open();
    const late = tensor([[10], [20]]);
    const graph = add(sum(flip(cummax(x, 0).values, 0)), late);
    expect((await executor.evaluate(graph)).toArray()).toEqual([[16], [26]]);
  });
});

test.skipIf(skips)(
  "gpu:gpujs leaves to its fallback what a driver would break by regrouping sums",
  async () => {
    const graph = floor(mul(x, 0.75));
    await using alone = await open({ engine: "gpujs" });
    for (const refused of [graph, sin(x), pow(x, x), remainder(x, 2)])
      await expect(alone.evaluate(refused)).rejects.toMatchObject({ code: "UNSUPPORTED" });
    await using helped = await open({ engine: "gpujs" }, { fallback: reference() });
    expect((await helped.evaluate(graph)).toArray()).toEqual([0, 1, 2]);
  },
);

test.skipIf(skips)("gpu:gpujs refuses indices that a float cannot hold", async () => {
  await using executor = await open({ engine: "gpujs" });
  const zeros = (length) => tensor(new Float32Array(length), { copy: false });
  expect(executor.explain(cummax(zeros(2 ** 24), 0)).kernels).toHaveLength(1);
  for (const graph of [cummax(zeros(2 ** 24 + 1), 0), add(cummax(x, 0).indices, 1)])
    await expect(executor.evaluate(graph)).rejects.toMatchObject({ code: "UNSUPPORTED" });
});
