// order.slow.ts draws many more, for other vectors and under the sanitizers.
import { createExecutor } from "@opfuse/executor";
import { afterAll, describe, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { checkDrawnOrders, checkOrder, GROUPINGS, ROUTINES } from "./drawn-orders.mjs";

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());
  const isWasm = engine === "wasm";

  test.each(Object.keys(ROUTINES))("%s of drawn lines", async (routine) => {
    await checkDrawnOrders(executor, routine, { seed: 1, runs: isWasm ? 40 : 10, elements: 3000 });
    await checkDrawnOrders(executor, routine, { seed: 2, runs: isWasm ? 12 : 2, elements: 70_000 });
  });

  test.each([
    ["in a block", [40, 30, 1]],
    ["side by side", [1, 5000, 9]],
    ["partitioned where they lie", [2, 140_000, 1]],
  ])("-0 keeps its place among the values of lines %s", async (_, shape) => {
    const options = { dtype: "float32", patterns: ["rounded", "special"], shape, wanted: ["values"] };
    await checkOrder(executor, "sort", options);
  });

  test("quantiles of lines that no thread holds", async () => {
    const options = { dtype: "float64", patterns: ["normal", "constant"], qs: [0.05, 0.5] };
    await checkOrder(executor, "select", { ...options, shape: [2, 140_000, 1] });
  });

  test.each([
    ["one line", [1, 150_000, 1], 40],
    ["lines side by side", [2, 2001, 19], 90],
    ["lines along the last axis", [70, 1003, 1], 11],
    ["a few long lines", [1, 70_000, 2], 2],
  ])("quantiles by groups of %s, with the ids in any order", async (_, shape, groups) => {
    for (const [at, grouping] of Object.keys(GROUPINGS).entries()) {
      const lines = {
        dtype: at % 2 ? "float32" : "float64",
        patterns: ["prices with gaps", "normal"],
        shape,
        strided: at > 1,
      };
      const qs = at === 0 ? [0, 0.1, 0.25, 0.3, 0.5, 0.6, 0.75, 0.9] : [0.3];
      await checkOrder(executor, "selectBy", { ...lines, groups, grouping, qs, skipNaN: true });
    }
  });

  test.each([1, 7, 5000, 65_536, 65_537])(
    "windows by %d groups, with the ids in any order",
    async (groups) => {
      const options = { dtype: "float64", patterns: ["normal"], shape: [1, 600_001, 1], groups };
      for (const grouping of Object.keys(GROUPINGS))
        await checkOrder(executor, "sortIds", { ...options, grouping });
    },
  );

  test.each([false, true])(
    "long lines with gaps and infinities are sorted, descending: %s",
    async (descending) => {
      const patterns = ["prices with gaps", "rarely finite", "special"];
      for (const wanted of [["values"], ["indices"]])
        await checkOrder(executor, "sort", {
          dtype: "float64",
          patterns,
          shape: [3, 40_000, 1],
          wanted,
          descending,
        });
    },
  );
});
