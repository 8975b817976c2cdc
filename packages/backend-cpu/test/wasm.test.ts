import { tensor } from "@opfuse/core";
import { arange, cast, cummax, full, gather, logsumexp, sqrt, sum } from "@opfuse/ops";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import createWabt from "wabt";
import { Heap } from "../src/wasm/heap.js";
import { OPCODES } from "../src/wasm/opcodes.js";
import { open } from "./support.js";

const wabt = await createWabt();
const FEATURES = { simd: true, threads: true, relaxed_simd: true };

function immediates(name) {
  if (name === "v128.const") return "i64x2 0 0";
  if (name === "i8x16.shuffle") return "0 ".repeat(16);
  return /_lane$|^br|^call|^local|const$/.test(name) ? "0" : "";
}

test("every opcode is the one that WABT gives its name", () => {
  for (const [name, encoding] of OPCODES) {
    if (["block", "loop", "if", "else", "end"].includes(name)) continue;
    const text = `(module (memory 1 1 shared) (func unreachable unreachable ${name} ${immediates(name)}))`;
    const bytes = Buffer.from(wabt.parseWat("test", text, FEATURES).toBinary({}).buffer);
    // No locals, and then the two unreachables.
    const start = bytes.indexOf(Buffer.from([0, 0, 0]), 8) + 3;
    expect([...bytes.subarray(start, start + encoding.length)], name).toEqual(encoding);
  }
});

test("the source that explain shows is valid WebAssembly text", async () => {
  const x = tensor([[1, 2]], { dtype: "float16" });
  const graph = [logsumexp(gather(x, 1, cummax(x, 1).indices)), cast(sqrt(x), "int64"), cast(x, "uint8")];
  const { kernels } = (await open({ engine: "wasm" })).explain(graph);
  expect(kernels).not.toHaveLength(0);
  for (const { source } of kernels) {
    expect(WebAssembly.validate(wabt.parseWat("test", source, FEATURES).toBinary({}).buffer)).toBe(true);
  }
});

test("the heap never hands out overlapping regions, and is whole again once they are freed", () => {
  const steps = fc.array(fc.tuple(fc.integer({ min: 1, max: 600 }), fc.option(fc.nat())), { maxLength: 60 });
  const property = fc.property(steps, (list) => {
    const heap = new Heap(false);
    const live = [];
    for (const [size, victim] of list) {
      const region = heap.allocate(256 * size);
      expect(region.address + region.bytes).toBeLessThanOrEqual(heap.memory.buffer.byteLength);
      expect(
        live.filter(
          ({ address, bytes }) => address < region.address + region.bytes && region.address < address + bytes,
        ),
      ).toEqual([]);
      live.push(region);
      if (victim !== null) heap.free(live.splice(victim % live.length, 1)[0]);
    }
    for (const region of live) heap.free(region);
    expect(heap.allocate(2 ** 32 - 2 ** 16).address).toBe(0);
    expect(() => heap.allocate(256)).toThrow(expect.objectContaining({ code: "OUT_OF_MEMORY" }));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

describe("where a memory is refused", () => {
  function refuse(isRefused) {
    const { Memory } = WebAssembly;
    const spy = vi.spyOn(WebAssembly, "Memory").mockImplementation(
      class {
        constructor(descriptor) {
          if (isRefused(descriptor)) throw new RangeError("Out of memory");
          // biome-ignore lint/correctness/noConstructorReturn: modules import only a real memory
          return new Memory(descriptor);
        }
      },
    );
    onTestFinished(() => spy.mockRestore());
  }
  const total = async (executor) => (await executor.evaluate(sum(arange(2 ** 22)))).item();
  const TOTAL = 2n ** 21n * (2n ** 22n - 1n);

  test("for its size, a smaller one is used, and is the limit", async () => {
    refuse(({ maximum }) => maximum > 10_000);
    const executor = await open({ engine: "wasm", threads: 2 });
    expect(executor.backend).toMatchObject({
      description: expect.stringContaining("2 threads"),
      notes: [expect.stringContaining("512 MiB")],
    });
    await expect(executor.evaluate(full([2 ** 27], 1), { resident: true })).rejects.toMatchObject({
      code: "OUT_OF_MEMORY",
    });
    expect(await total(executor)).toBe(TOTAL);
  });

  test("for being shared, one thread does the work", async () => {
    refuse(({ shared }) => shared);
    const executor = await open({ engine: "wasm", threads: 2 });
    expect(executor.backend.notes).toEqual([expect.stringMatching(/one thread.*refused a shared memory/)]);
    expect(await total(executor)).toBe(TOTAL);
  });

  test("whatever it is, the error says what to do", async () => {
    refuse(() => true);
    await expect(open({ engine: "wasm" })).rejects.toMatchObject({
      code: "BACKEND_UNAVAILABLE",
      message: expect.stringMatching(/even 256 MiB.*Dispose of other executors/),
    });
  });
});
