// The order routines on many more draws, on lines of millions, on other vectors, and under the sanitizers.
import { tensor } from "@opfuse/core";
import * as ops from "@opfuse/ops";
import { expect, test } from "vitest";
import { checkDrawnOrders, drawLine, ROUTINES, randomFrom } from "./drawn-orders.mjs";
import { open, underSanitizers } from "./support.js";

test.each(Object.keys(ROUTINES))("%s of many drawn lines, on cpu:wasm", async (routine) => {
  const executor = await open({ engine: "wasm" });
  await checkDrawnOrders(executor, routine, { seed: 3, runs: 100, elements: 3000 });
  await checkDrawnOrders(executor, routine, { seed: 4, runs: 6, elements: 300_000 });
});

test.each(["sort", "topk", "select", "selectBy"])(
  "%s of drawn lines, on 32-byte vectors",
  async (routine) => {
    const executor = await open({ engine: "native", compiler: "gcc", compilerFlags: ["-march=haswell"] });
    await checkDrawnOrders(executor, routine, { seed: 5, runs: 4, elements: 100_000 });
  },
);

test.each([
  ["float32", "normal"],
  ["float64", "geometric"],
])("a line of three million %s, %s, on both engines", async (dtype, pattern) => {
  const line = drawLine(dtype, pattern, 3_000_001, randomFrom(6));
  const [x, sorted] = [tensor(line), line.toSorted()];
  for (const engine of ["native", "wasm"]) {
    const executor = await open({ engine });
    const { data: values } = await executor.evaluate(ops.sort(x, 0).values);
    const [{ data: order }, median] = await executor.evaluate([ops.argsort(x, 0), ops.median(x, 0)]);
    const isStable = (at) => sorted[at - 1] !== sorted[at] || order[at - 1] < order[at];
    const isWrong = (item, at) => values[at] !== item || line[order[at]] !== item || !isStable(at);
    expect(sorted.findIndex(isWrong), engine).toBe(-1);
    expect(median.data[0], engine).toBe(sorted[1_500_000]);
  }
});

test("each routine stays in its memory", async () => {
  const output = await underSanitizers(`
    import { checkOrder, ROUTINES } from ${JSON.stringify(new URL("drawn-orders.mjs", import.meta.url))};
    const executor = await createExecutor({ backend });
    const options = { dtype: "float64", patterns: ["special", "normal"], wanted: ["values"], descending: true, k: 2, qs: [0.3], method: "min" };
    for (const routine of Object.keys(ROUTINES))
      for (const shape of [[3, 3, 1], [1, 131, 17], [1, 2003, 17], [1, 131_077, 1]])
        await checkOrder(executor, routine, { ...options, shape });
    console.log("clean");`);
  expect(output).toBe("clean");
});

test("a borrowed input that changes during a sort causes no wild write", async () => {
  const output = await underSanitizers(`
    const executor = await createExecutor({ backend });
    const data = Float32Array.from({ length: 1 << 22 }, (_, at) => at);
    const values = ops.sort(tensor(data, { copy: false }), 0).values;
    await executor.evaluate(values);
    let [changes, isDone] = [0, false];
    const sorting = executor.evaluate(values).then(() => (isDone = true));
    for (; !isDone; changes++) {
      await new Promise(setImmediate);
      data.fill(2 ** (22 + changes));
    }
    await sorting;
    console.log(changes);`);
  expect(Number(output)).toBeGreaterThan(3);
});

test.each([1, 2])(
  "borrowed ids that change during a median of %i lines cause no wild access",
  async (lines) => {
    const output = await underSanitizers(`
    const executor = await createExecutor({ backend });
    const [length, count] = [1 << 21, 3000];
    const data = Int32Array.from({ length }, (_, at) => at % count);
    const x = tensor(new Float32Array(${lines} * length), { shape: [${lines}, length] });
    const medians = ops.median(x, 1, { skipNaN: true, by: { ids: tensor(data, { copy: false }), count } });
    await executor.evaluate(medians);
    let [changes, isDone] = [0, false];
    const selecting = executor.evaluate(medians).then(() => (isDone = true));
    for (; !isDone; changes++) {
      await new Promise(setImmediate);
      data.fill(changes % 2 ? count - 1 : changes % count)[1] = 0;
    }
    await selecting;
    console.log(changes);`);
    expect(Number(output)).toBeGreaterThan(3);
  },
);

test("borrowed ids that change during a window cause no wild access", async () => {
  const output = await underSanitizers(`
    const executor = await createExecutor({ backend });
    const [length, count] = [1 << 22, 3000];
    const data = Int32Array.from({ length }, (_, at) => at % count);
    const by = { ids: tensor(data, { copy: false }), count };
    const sums = ops.rollingSum(tensor(new Float32Array(length)), 0, 3, { by });
    await executor.evaluate(sums);
    let [changes, isDone] = [0, false];
    const allowed = (error) => error.code === "SHAPE" || Promise.reject(error);
    const summing = executor.evaluate(sums).catch(allowed).finally(() => (isDone = true));
    for (; !isDone; changes++) {
      await new Promise(setImmediate);
      data.fill(changes % 2 ? count - 1 : changes % count);
    }
    await summing;
    console.log(changes);`);
  expect(Number(output)).toBeGreaterThan(1);
});
