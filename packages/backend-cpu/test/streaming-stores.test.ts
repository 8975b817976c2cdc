// A store past the cache faults unless it is aligned. Only large kernels use them, so here every kernel counts as large.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { cummax, cumsum, rollingSum } from "@opfuse/ops";
import { expect, test, vi } from "vitest";
import { cpu } from "../src/index.js";
import { drawJob, firstDifference, GRAPHS, slowly, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/problem.js", async (original) => ({ ...(await original()), STREAMED_BYTES: 0 }));

const SEEDS = 12;

test.each(Object.keys(GRAPHS))("streamed %s have the bits of cached ones", async (name) => {
  await using executor = await createExecutor({ backend: cpu({ threads: 2 }) });
  for (let seed = 100; seed < 100 + SEEDS; seed++) {
    const { tree, description } = drawJob(name, seed);
    // Resident results are streamed, and new arrays are not.
    const streamed = await executor.evaluate(await executor.evaluate(tree, { resident: true }));
    expect(firstDifference(streamed, await executor.evaluate(tree)), description).toBeUndefined();
  }
});

const SCANS = {
  "a sum": (x) => cumsum(x, 1),
  "a window": (x) => rollingSum(x, 1, 7),
  "outputs of two widths": (x) => cummax(cumsum(x, 1), 1, { indexDtype: "int64" }),
  "a long chain": (x) => slowly(cumsum(x, 1)),
};

// Strips bounce in rows of a multiple of 256 elements. The last shape is large enough for a skewed loop.
test.runIf(process.arch === "x64").each(Object.entries(SCANS))(
  "with AVX2, strips of rows are streamed: %s",
  async (_, scan) => {
    await using executor = await createExecutor({ backend: cpu({ threads: 2, instructionSet: "avx2" }) });
    await using oracle = await createExecutor({ backend: reference() });
    for (const [dtype, ...shape] of [
      ["float32", 67, 256],
      ["float64", 41, 768],
      ["float32", 35, 1280],
      ["float64", 43, 784],
      ["float32", 1027, 512],
    ]) {
      const tree = scan(wholeNumbers(shape, 1, dtype));
      const streamed = await executor.evaluate(await executor.evaluate(tree, { resident: true }));
      expect(firstDifference(streamed, await oracle.evaluate(tree)), dtype).toBeUndefined();
    }
  },
);
