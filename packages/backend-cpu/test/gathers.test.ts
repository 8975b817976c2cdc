// Gathers of whole rows, which are read in place, and from tables that are large enough to be prefetched.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { arange, cast, flip, indexSelect, remainder } from "@opfuse/ops";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { checkGathers, LOOKUPS } from "./drawn-gathers.mjs";
import { firstDifference, wholeNumbers } from "./drawn-layouts.mjs";
import { setsHere } from "./jit/support.js";
import { inProcess } from "./support.js";

const SEEDS = 6;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(LOOKUPS))("drawn rows, %s", async (name) => {
    expect(await checkGathers(executor, SEEDS, [name])).toBe(SEEDS);
  });

  test.each([-1, 5])("a row at index %d is refused, though all its lanes agree", async (index) => {
    const picked = indexSelect(wholeNumbers([5, 64], 1), 0, tensor([0, index, 1], { dtype: "int32" }));
    await expect(executor.evaluate(picked)).rejects.toMatchObject({ code: "SHAPE" });
  });

  test("a table that is flipped has no rows after its first", async () => {
    const picked = indexSelect(flip(wholeNumbers([7, 21], 1), 0), 0, remainder(arange(2000), 7));
    expect(firstDifference(await executor.evaluate(picked), await expected.evaluate(picked))).toBeUndefined();
  });

  test.each([1, 3, 40])("rows of %d from a table of 8 MiB", async (width) => {
    const rows = Math.floor(2 ** 21 / width);
    const table = tensor(
      Int32Array.from({ length: rows * width }, (_, at) => at),
      { shape: [rows, width] },
    );
    const ids = Int32Array.from({ length: 30_000 }, (_, at) => (at * 7919) % rows);
    const wanted = Int32Array.from(
      { length: ids.length * width },
      (_, at) => ids[Math.floor(at / width)] * width + (at % width),
    );
    for (const index of [tensor(ids), await executor.evaluate(cast(tensor(ids), "int64"))])
      expect(
        firstDifference(await executor.evaluate(indexSelect(table, 0, index)), { data: wanted }),
      ).toBeUndefined();
  });
});

describe.runIf(process.platform === "linux").each(await setsHere())("%s, beside guard pages", (set) => {
  test.each(["start", "end"])("reads nothing outside the table's %s", async (side) => {
    const checked = await inProcess(`
      import { checkGathers } from "./test/drawn-gathers.mjs";
      import { guardedBackend } from "./test/jit/guarded.mjs";
      const executor = await createExecutor({ backend: await guardedBackend("${set}", "${side}") });
      console.log(await checkGathers(executor, 12, ["copied"]));`);
    expect(checked).toBe("12");
  });

  // The indices are read ahead of the loop, for a large table.
  test.each(["start", "end"])("reads nothing outside the indices' %s", async (side) => {
    const totals = await inProcess(`
      import { guardedBackend } from "./test/jit/guarded.mjs";
      const executor = await createExecutor({ backend: await guardedBackend("${set}", "${side}") });
      const [size, count] = [2 ** 21, 40_003];
      const ids = tensor(Int32Array.from({ length: count }, (_, at) => (at * 7919) % size));
      const picked = ops.indexSelect(tensor(new Int32Array(size).fill(2)), 0, ids);
      const results = [picked, ops.rollingMax(picked, 0, 50, { minCount: 1 }), ops.bincount(ids, size)];
      for (const result of results) console.log(Number((await executor.evaluate(ops.sum(result))).item()));`);
    expect(totals.split("\n")).toEqual(["80006", "80006", "40003"]);
  });
});
