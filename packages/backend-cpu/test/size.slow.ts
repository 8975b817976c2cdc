// Needs about 11 GiB of memory.
import { tensor } from "@opfuse/core";
import { add, amax, arange, argmax, cast, cummax, flip, full, gather, mul, slice, sum } from "@opfuse/ops";
import { expect, test } from "vitest";
import { expectBounded } from "./changing-shapes.js";
import { open } from "./support.js";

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

test.each(["native", "wasm"])("cpu:%s stays bounded over 100,000 evaluations of changing shapes", (engine) =>
  expectBounded(engine, 100_000),
);
