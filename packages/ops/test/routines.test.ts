// Values from PyTorch, NumPy and pandas are in the conformance suite. These tests cover what it cannot.
import { DTYPES, tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import * as op from "../src/index.js";
import { arraysOf, open, withRoutines } from "./engines.js";
import { executor, valuesOf } from "./support.js";

const fewRoutines = await open({ backend: withRoutines(["sort", "searchsorted"]) });
const int32 = (values) => tensor(values, { dtype: "int32" });

/** Few values, so that there are ties. */
function drawn(shape, dtype, seed) {
  const x = op.cast(op.randint(-3, 5, shape, { seed }), dtype);
  return dtype.includes("float") ? op.where(op.eq(x, 4), Number.NaN, op.div(x, 2)) : x;
}

describe("a backend with only sort and searchsorted", () => {
  test.each(DTYPES)("gives what the whole routines give for %s", async (dtype) => {
    for (const [seed, dim] of [0, 1, 2].entries()) {
      const x = drawn([5, 9, 4], dtype, seed);
      const index = op.randint(0, x.shape[dim], x.shape.with(dim, 11), { seed });
      const source = drawn(index.shape, dtype, 9);
      const results = [
        ...Object.values(op.topk(x, 3, dim)),
        ...Object.values(op.topk(x, 1, dim, { largest: false })),
        op.quantile(x, [0.9, 0, 0.35], dim),
        op.median(x, dim, { skipNaN: true }),
        ...["average", "min", "max", "first", "dense"].flatMap((method) =>
          [false, true].map((descending) => op.rank(x, dim, { method, descending })),
        ),
        op.scatter(x, dim, index, source),
        op.scatterAdd(x, dim, index, source),
        op.bincount(index, 12),
        op.histogram(x, 3, { min: -1, max: 2 }),
      ];
      expect(await arraysOf(fewRoutines, results)).toEqual(await arraysOf(executor, results));
    }
  });

  test("gives the same quantiles by groups, of enough elements for the routine", async () => {
    const x = drawn([3, 4000, 3], "float64", 1);
    const by = { ids: op.randint(1, 30, [4000], { seed: 2 }), count: 32 };
    const results = [
      op.quantile(x, [0.9, 0, 0.35], 1, { by, skipNaN: true }),
      op.median(op.exp(x), 1, { by }),
    ];
    const selects = (each) => each.explain(results).kernels.some(({ ops }) => ops.includes("median"));
    expect([executor, fewRoutines].map(selects)).toEqual([true, false]);
    expect(await arraysOf(fewRoutines, results)).toEqual(await arraysOf(executor, results));
  });

  test.each([-1, 3])("refuses the index %d, and names the op", async (bad) => {
    const [x, index] = [tensor([1, 2, 3]), int32([0, bad])];
    const calls = {
      scatter: op.scatter(x, 0, index, 7),
      scatterAdd: op.scatterAdd(x, 0, index, 7),
      bincount: op.bincount(index, 3),
      indexSelect: op.indexSelect(x, 0, index),
    };
    for (const [name, result] of Object.entries(calls))
      for (const each of [executor, fewRoutines])
        await expect(each.evaluate(result)).rejects.toMatchObject({
          code: "SHAPE",
          message: expect.stringContaining(`${name}: index ${bad} is out of range`),
        });
  });
});

test("a median by groups takes a tensor of the greatest rank", async () => {
  const x = tensor(Float32Array.of(1, 9, 4, 7, 2, 3), { shape: [1, 2, 1, 1, 3, 1, 1, 1] });
  const medians = op.median(x, 4, { by: { ids: int32([0, 1, 0]), count: 2 } });
  expect(medians.shape).toEqual([1, 2, 1, 1, 2, 1, 1, 1]);
  expect([...(await executor.evaluate(medians)).data]).toEqual([2.5, 9, 5, 2]);
});

test("with skipNaN, a float32 quantile lies where float64 arithmetic puts it", async () => {
  const size = 202;
  const qs = [
    ...Array.from({ length: 41 }, (_, at) => (at * 7) / 280),
    0.29,
    0.07,
    0.575,
    1 / 3,
    1 / 49,
    1e-30,
  ];
  const places = op.arange(size, { dtype: "float32" });
  const x = op.where(op.le(places, op.unsqueeze(places, 1)), places, Number.NaN);
  const halfEven = (place) => (place % 2 === 0.5 ? Math.floor(place) : Math.round(place));
  for (const [interpolation, round] of Object.entries({
    lower: Math.floor,
    higher: Math.ceil,
    nearest: halfEven,
  }))
    expect(await valuesOf(op.quantile(x, qs, 1, { interpolation, skipNaN: true }))).toEqual(
      qs.map((q) => Array.from({ length: size }, (_, last) => round(q * last))),
    );
});

test("matmul agrees with sums of products, for batches, vectors and views", async () => {
  const pairs = [
    [
      [3, 4],
      [4, 2],
    ],
    [
      [2, 1, 3, 4],
      [5, 4, 2],
    ],
    [
      [2, 3, 4],
      [4, 5],
    ],
    [
      [3, 4],
      [2, 4, 5],
    ],
    [
      [2, 3, 1],
      [1, 4],
    ],
    [
      [2, 1, 3],
      [3, 4],
    ],
    [
      [2, 0],
      [0, 3],
    ],
  ];
  for (const shapes of pairs) {
    const [a, b] = shapes.map((shape, seed) =>
      op.flip(op.cast(op.randint(-9, 9, shape, { seed }), "float32"), -1),
    );
    const want = op.sum(op.mul(op.unsqueeze(a, -1), op.unsqueeze(b, -3)), -2);
    expect(await valuesOf(op.matmul(a, b))).toEqual(await valuesOf(want));
    if (b.shape.length === 2)
      expect(await valuesOf(op.matmul(a, op.select(b, 1, 0)))).toEqual(
        await valuesOf(op.select(want, -1, 0)),
      );
  }
});
