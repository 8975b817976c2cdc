import { describe, expect, test } from "vitest";
import { reference } from "../../backend-reference/src/index.ts";
import * as ops from "../src/index.ts";
import { ERROR_BOUNDS } from "../src/internal.ts";
import { normal, normalOnTheHost } from "../src/numerics/distributions.ts";
import { arraysOf, ENGINES, FIXTURES, numbersIn, open, primitivesOnly, ulpOf, vector } from "./engines.ts";
import { expectThrows } from "./support.ts";

const { rand, randint, randn } = ops;
const DIGITS = { bfloat16: 8, float16: 11, float32: 24, float64: 53 };
const RANGES = [
  ["int32", -5, 10],
  ["int32", -(2 ** 31), 2 ** 31],
  ["uint32", 1, 3e9],
  ["int8", -128, 128],
  ["float32", -3, 2 ** 24],
  ["int64", -(2n ** 62n), 2n ** 63n - 7n],
  ["uint64", 0n, 2n ** 64n],
];

function expectNormal(got, wanted, dtype) {
  const [bound, floor] = dtype === "float64" ? [ERROR_BOUNDS.randn[1], 0] : [ERROR_BOUNDS.randn[0], 2 ** -9];
  expect(Math.abs(got - wanted)).toBeLessThanOrEqual(bound * ulpOf(Math.max(Math.abs(wanted), floor), dtype));
}

describe.each(Object.entries(ENGINES))("on %s", (name, executor) => {
  describe.each(FIXTURES.draws)("with seed $seed", ({ seed, blocks, positions, normals }) => {
    const streams = blocks.map((text) => numbersIn(text, "uint64"));

    test("rand is the leading digits of JAX's Threefry block, in row-major order", async () => {
      const draws = Object.keys(DIGITS).map((dtype) => rand([2, 3, 2], { seed, dtype }));
      expect((await arraysOf(executor, draws)).map((draw) => draw.flat(2))).toEqual(
        Object.values(DIGITS).map((digits) =>
          streams[0].map((word) => Number(word >> BigInt(64 - digits)) / 2 ** digits),
        ),
      );
    });

    test("randint scales that block to its range", async () => {
      const draws = RANGES.map(([dtype, low, high]) => randint(low, high, [12], { seed, dtype }));
      expect((await arraysOf(executor, draws)).map((draw) => draw.map(BigInt))).toEqual(
        RANGES.map(([dtype, low, high]) =>
          streams[2].map((word, at) => {
            const fraction = (word << 64n) + (dtype.endsWith("64") ? streams[3][at] : 0n);
            return BigInt(low) + ((fraction * (BigInt(high) - BigInt(low))) >> 128n);
          }),
        ),
      );
    });

    test.each(["float32", "float64"])("%s randn is mpmath's quantile of that block", async (dtype) => {
      const { data } = await executor.evaluate(randn([1 << 16], { seed, dtype }));
      for (const [index, wanted] of numbersIn(normals).entries())
        expectNormal(data[positions[index]], wanted, dtype);
    });
  });

  test.each(["float32", "float64"])("%s randn is right for the most extreme blocks", async (dtype) => {
    const [highs, lows] = [
      [0, 2 ** 32 - 1, 0, 2 ** 31, 2 ** 31 - 1, 5],
      [0, 2 ** 32 - 1, 2 ** 31, 0, 2 ** 32 - 1, 77],
    ];
    const [results] = await arraysOf(executor, [
      normal([vector(highs, "uint32"), vector(lows, "uint32")], dtype),
    ]);
    // mpmath's quantile of 2^-65
    expectNormal(results[0], -9.155293772686072, dtype);
    expect(results[1]).toBe(-results[0]);
    for (const [at, got] of results.entries())
      expectNormal(got, normalOnTheHost([highs[at], lows[at]]), dtype);
  });

  test.each(["float16", "bfloat16"])("no %s draw rounds up to 1, or to an infinity", async (dtype) => {
    const shape = [name === "reference" ? 2e4 : 1e6];
    const graphs = [
      ops.amax(rand(shape, { seed: 3, dtype })),
      ops.all(ops.isfinite(randn(shape, { seed: 3, dtype }))),
    ];
    expect(await arraysOf(executor, graphs)).toEqual([1 - 2 ** -DIGITS[dtype], true]);
  });

  test("a Scalar serves as a seed or a bound, and is checked at each call", async () => {
    const draw = executor.compile((seed, high) => randint(-2, high, [5], { seed }));
    for (const seed of [7, 2 ** 40 + 7]) {
      const [wanted] = await arraysOf(executor, [randint(-2, 900, [5], { seed })]);
      expect((await draw(seed, 900)).toArray()).toEqual(wanted);
    }
    await expect(async () => draw(-1, 900)).rejects.toThrow("the seed is -1");
    await expect(async () => draw(1, -2)).rejects.toThrow("low -2 and high -2");
  });

  test("shapes of rank 0, and empty ones, work", async () => {
    const [one, none, [first]] = await arraysOf(
      executor,
      [[], [0], [1]].map((shape) => randn(shape, { seed: 1 })),
    );
    expect([one, none]).toEqual([first, []]);
  });
});

test("draws fuse, and a new seed needs no new kernel", async () => {
  const planFor = (seed) => {
    const paths = ops.cumsum(ops.mul(randn([4096, 256], { seed }), 0.01), 1);
    const picks = ops.mul(rand([4096, 256], { seed }), randint(0, 6, [4096, 256], { seed }));
    return ENGINES["cpu:wasm"].explain(ops.amax(ops.add(paths, picks), 1));
  };
  const [first, second] = [await planFor(1), await planFor(2 ** 40)];
  expect(first.kernels.map(({ bytesRead, bytesWritten }) => [bytesRead, bytesWritten])).toEqual([
    [0, 4 * 4096],
  ]);
  expect(second.kernels[0].source).toBe(first.kernels[0].source);
});

test("the three ops are uncorrelated under one seed, and have the right moments", async () => {
  const [shape, options] = [[1 << 20], { seed: 9, dtype: "float64" }];
  const [u, z, k] = [
    ops.sub(rand(shape, options), 0.5),
    randn(shape, options),
    randint(-1, 2, shape, options),
  ];
  const products = [
    [u, u],
    [z, z],
    [k, k],
    [u, z],
    [u, k],
    [z, k],
  ].map(([a, b]) => ops.mean(ops.mul(a, b)));
  const moments = await arraysOf(ENGINES["cpu:wasm"], products);
  // The standard errors are at most 0.0014.
  for (const [at, wanted] of [1 / 12, 1, 2 / 3, 0, 0, 0].entries())
    expect(moments[at]).toBeCloseTo(wanted, 2);
});

test("a backend without the bit ops leaves draws to its fallback", async () => {
  const executor = await open({ backend: primitivesOnly, fallback: reference() });
  const draws = [rand([2, 2], { seed: 5 }), randint(0, 9, [3], { seed: 5 })];
  expect(await arraysOf(executor, draws)).toEqual(await arraysOf(ENGINES.reference, draws));
});

test("a missing or bad seed, dtype or range is named", () => {
  expectThrows(() => rand([2]), "CONFIG", "rand: the seed is missing", "{ seed: 1 }");
  for (const seed of [-1, 0.5, 2 ** 53, "1", null])
    expectThrows(() => randn([2], { seed }), "CONFIG", "the seed is");
  expectThrows(() => rand(2, { seed: 1 }), "SHAPE", "rand:");
  expectThrows(() => rand([2], { seed: 1, dtype: "int32" }), "DTYPE", "int32", "randint");
  expectThrows(() => randint(3, 3, [2], { seed: 1 }), "CONFIG", "low 3 and high 3");
  expectThrows(() => randint(0, 257, [2], { seed: 1, dtype: "uint8" }), "DTYPE", "257", "uint8");
  expectThrows(() => randint(6, [2], { seed: 1 }), "CONFIG", "randint(0, 6, [2], { seed })");
});
