// Needs about 11 GiB of memory.
import { tensor } from "@opfuse/core";
import { add, amax, arange, argmax, cast, cummax, flip, full, gather, mul, slice, sum } from "@opfuse/ops";
import { expect, test } from "vitest";
import { inProcess, open } from "./support.js";

test("a tensor over 4 GiB works on cpu:native, borrowed and resident", async () => {
  const executor = await open({ engine: "native" });
  const size = 2 ** 30 + 2 ** 27 + 3;
  const data = new Float32Array(size);
  data[size - 2] = 5;
  const x = await executor.evaluate(tensor(data, { copy: false }), { resident: true });
  const picked = gather(x, 0, tensor([size - 2, 0], { dtype: "int32" }));
  const out = await executor.evaluate([argmax(x), argmax(flip(x, 0)), picked, sum(cummax(x, 0).values)]);
  expect(out.map((result) => result.toArray())).toEqual([size - 2, 1, [5, 0], 10]);

  await executor.evaluate(add(x, 1), { out: data });
  expect([...data.subarray(-3)]).toEqual([1, 6, 1]);
});

test("the largest tensor's last position is exact", async () => {
  for (const engine of ["native", "wasm"]) {
    const executor = await open({ engine });
    expect((await executor.evaluate(amax(arange(2 ** 31 - 1)))).item()).toBe(2 ** 31 - 2);
  }
});

test("cpu:wasm works at addresses past 2 GiB, and recovers from its ceiling", async () => {
  const executor = await open({ engine: "wasm" });
  const hold = (value) => executor.evaluate(full([2 ** 28], value), { resident: true });
  const held = [await hold(1), await hold(2), await hold(3)];
  await expect(hold(4)).rejects.toMatchObject({ code: "OUT_OF_MEMORY" });
  const tail = slice(flip(held[2], 0), 0, { stop: 2 ** 20 });
  expect((await executor.evaluate(sum(cast(mul(tail, 2), "int32")))).item()).toBe(6n * 2n ** 20n);
  held[0].dispose();
  expect((await executor.evaluate(amax(await hold(4)))).item()).toBe(4);
});

test("under a memory cap, what does not fit is refused and the executor goes on", async () => {
  const node = ["sh", "-c", 'ulimit -v 6000000; exec "$@"', "sh", process.execPath];
  const script = `
    const executor = await createExecutor({ backend: cpu({ engine: "native" }) });
    const codeOf = (job) => (async () => job())().catch((error) => error.code);
    const huge = ops.full([2 ** 31 - 1], 1);
    console.log(
      await codeOf(() => ops.full([70000, 1, 65536], 1)),
      await codeOf(() => executor.evaluate(huge)),
      await codeOf(() => executor.evaluate(huge, { resident: true })),
      (await executor.evaluate(ops.sum(ops.full([9], 1)))).item());`;
  expect(await inProcess(script, { node })).toBe("LIMIT OUT_OF_MEMORY OUT_OF_MEMORY 9");
});

test.each(["native", "wasm"])(
  "cpu:%s stays bounded over 100,000 evaluations of changing shapes",
  async (engine) => {
    const script = `
    const executor = await createExecutor({ backend: cpu({ engine: "${engine}" }) });
    const data = new Float32Array(2 ** 17).fill(1);
    const heaps = [];
    for (let round = 1; round <= 100_000; round++) {
      const [rows, columns] = [1 + (round % 97), 1 + (round % 1031)];
      const x = tensor(data.subarray(0, rows * columns), { shape: [rows, columns], copy: false });
      const share = await executor.evaluate(ops.div(x, ops.sum(x, 1, { keepDims: true })), { resident: true });
      share.dispose();
      if (round % 20_000 === 0) gc(), heaps.push(process.memoryUsage().heapUsed);
    }
    console.log(JSON.stringify({ ...executor.memory(), growth: heaps.at(-1) - heaps[0] }));`;
    const use = JSON.parse(
      await inProcess(script, { node: [process.execPath, "--expose-gc"], timeout: 600_000 }),
    );
    expect(use.liveBytes).toBe(0);
    expect(use.pooledBytes).toBeLessThan(2 ** 25);
    expect(use.growth).toBeLessThan(2 ** 22);
  },
);
