// toolchains.slow.ts draws others, for 64-byte vectors and under the sanitizers.
import { createExecutor } from "@opfuse/executor";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { checkBricks } from "./drawn-bricks.mjs";
import { checkLayouts, GRAPHS } from "./drawn-layouts.mjs";

const SEEDS = { wasm: [1, 2, 3], native: [4, 5, 6] };

describe.each(CPU_ENGINES)("drawn layouts on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(GRAPHS))("%s", async (name) => {
    expect(await checkLayouts(executor, SEEDS[engine], [name])).toBeGreaterThan(0);
  });

  test("large shapes with very short axes go in bricks", async () => {
    expect(await checkBricks(executor)).toBe(4);
  });
});
