// order.slow.ts draws many more, for other vectors and under the sanitizers.
import { createExecutor } from "@opfuse/executor";
import { afterAll, describe, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { checkDrawnOrders, ROUTINES } from "./drawn-orders.mjs";

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());
  const isWasm = engine === "wasm";

  test.each(Object.keys(ROUTINES))("%s of drawn lines", async (routine) => {
    await checkDrawnOrders(executor, routine, { seed: 1, runs: isWasm ? 40 : 2, elements: 3000 });
    await checkDrawnOrders(executor, routine, { seed: 2, runs: isWasm ? 12 : 2, elements: 70_000 });
  });
});
