// A division by a number, or by a row's result, goes by way of its reciprocal. It must still be JavaScript's own.
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { amax, div } from "@opfuse/ops";
import fc from "fast-check";
import { afterAll, describe, expect, test, vi } from "vitest";
import { cpu } from "../src/index.js";
import { firstDifference } from "./drawn-layouts.mjs";

// Also on a processor that would simply divide.
vi.mock("../src/jit/x86/features.js", async (original) => ({
  ...(await original()),
  traitsOf: () => ({}),
}));

const executor = await createExecutor({ backend: cpu({ threads: 1 }) });
afterAll(() => executor.dispose());

const LENGTH = 512;
const SPECIAL = [0, -0, Infinity, -Infinity, Number.NaN];

describe.each([
  ["float32", Float32Array, 24, [30, 90, 126, 149]],
  ["float64", Float64Array, 53, [200, 800, 1022, 1074]],
])("in %s", (_, Floats, precision, edges) => {
  const near = (exponent) => fc.integer({ min: exponent - 2, max: exponent + 2 });
  const exponents = fc.oneof(
    fc.integer({ min: -edges[3], max: edges[2] }),
    ...[0, ...edges, ...edges.map((edge) => -edge)].map(near),
  );
  // Those next to a power of two round worst.
  const significands = fc.oneof(
    fc.nat(2 ** 26).map((n) => 1 + ((n * Math.PI) % 1)),
    fc.nat(9).map((n) => 2 - (n + 1) * 2 ** (1 - precision)),
    fc.nat(9).map((n) => 1 + n * 2 ** (1 - precision)),
  );
  const numbers = fc
    .tuple(fc.constantFrom(1, -1), significands, exponents)
    .map(([sign, significand, exponent]) => Floats.of(sign * significand * 2 ** exponent)[0]);
  const anyNumbers = fc.oneof({ arbitrary: numbers, weight: 9 }, fc.constantFrom(...SPECIAL));
  /** Of one size, so that whole vectors take the same path. */
  const around = (x) => Floats.from({ length: LENGTH }, (_, at) => x * (1 + ((at * Math.SQRT2) % 1)));

  test("by a number", () =>
    fc.assert(
      fc.asyncProperty(anyNumbers, anyNumbers, anyNumbers, async (first, stray, divisor) => {
        const data = around(first).with(77, stray);
        const found = await executor.evaluate(div(tensor(data), divisor));
        expect(firstDifference(found, { data: data.map((x) => x / divisor) })).toBeUndefined();
      }),
      { seed: 1, numRuns: 3000 },
    ));

  test.each([0, 1])("by the largest along axis %i", (dim) =>
    fc.assert(
      fc.asyncProperty(numbers, numbers, async (first, peak) => {
        const data = around(-Math.abs(first));
        const isFirst = (at) => (dim === 0 ? at < 32 : at % 32 === 0);
        for (const at of data.keys()) if (isFirst(at)) data[at] = Math.abs(peak);
        const x = tensor(data, { shape: [LENGTH / 32, 32] });
        const found = await executor.evaluate(div(x, amax(x, dim, { keepDims: true })));
        expect(firstDifference(found, { data: data.map((each) => each / Math.abs(peak)) })).toBeUndefined();
      }),
      { seed: 2, numRuns: 500 },
    ),
  );
});
