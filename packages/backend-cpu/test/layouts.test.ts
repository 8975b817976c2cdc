// Drawn shapes, strides and graphs against the reference. The values are small whole numbers, so that every grouping
// of a sum gives the same bits, and any difference is a fault of the schedule.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { drawJob, firstDifference, GRAPHS } from "./drawn-layouts.js";

// The engines share their schedule, and each native kernel costs a run of the C compiler.
const DRAWS = { wasm: 4, native: 1 };

const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(CPU_ENGINES)("cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(GRAPHS))("%s", async (name) => {
    for (let seed = 0; seed < DRAWS[engine]; seed++) {
      const { tree, description } = drawJob(name, `${engine} ${seed}`);
      const [got, wanted] = [await executor.evaluate(tree), await expected.evaluate(tree)];
      expect(firstDifference(got, wanted), description).toBeUndefined();
    }
  });
});
