import { bincount, broadcastTo, scatter, scatterAdd } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { seededBelow } from "../../../test/support/seeded.ts";
import { dense, ENGINES, expectSame, LAYOUTS, laidOut } from "./drawn-operands.js";

/** [outer, places, sources, inner]: few and many lines, rows of each width, several tables, ranges, and rounds. */
const SIZES = [
  [1, 1, 1, 1],
  [3, 5, 17, 1],
  [2, 7, 9, 3],
  [2, 6, 11, 37],
  [1, 3, 5, 300],
  [1500, 4, 25, 1],
  [301, 6, 1, 1],
  [45, 5, 9, 3],
  [17_000, 3, 2, 1],
  [1, 9, 70_001, 1],
  [1, 5, 9_001, 18],
  [1, 280_000, 270_001, 1],
];

function operands([outer, places, sources, inner], dtype, seed, value = (random) => random(9) - 4) {
  const random = seededBelow(seed);
  const some = (shape, type, at) => laidOut(LAYOUTS[random(LAYOUTS.length)], shape, type, at);
  return [
    some([outer, places, inner], dtype, () => value(random)),
    1,
    some([outer, sources, inner], dtype === "float64" ? "int64" : "int32", () => random(places)),
    some([outer, sources, inner], dtype, () => value(random)),
  ];
}

describe.each(ENGINES)("scatter on $engine", ({ executor, alone }) => {
  const dtypes = ["float32", "float64", "int32", "int64"];

  test.each(dtypes)("agrees with the reference for %s, in any layout", async (dtype) => {
    for (const [at, sizes] of SIZES.entries()) {
      const isSmall = sizes[2] < 30 && sizes[0] < 10_000;
      for (let seed = 0; seed < (isSmall ? 6 : Number(dtype === "float32")); seed++) {
        const args = operands(sizes, dtype, 100 * at + seed);
        await expectSame(executor, [scatter(...args), scatterAdd(...args)], `${sizes}, seed ${seed}`);
      }
    }
  });

  test("adds rows that share an index", async () => {
    const random = seededBelow(1);
    const index = broadcastTo(
      dense([50, 1], "int32", () => random(7)),
      [50, 275],
    );
    const [x, source] = [7, 50].map((rows) => dense([rows, 275], "float32", () => random(9)));
    await expectSame(executor, [scatterAdd(x, 0, index, source)], "rows");
  });

  test("gives the same bits on any number of threads", async () => {
    for (const sizes of SIZES.slice(-3)) {
      const args = operands(sizes, "float64", 5, (random) => 1 / (1 + random(1e6)));
      await expectSame(executor, [scatterAdd(...args)], String(sizes), alone);
    }
  });

  test("keeps a negative zero that nothing is added to", async () => {
    const [x, index] = [dense([3], "float32", () => -0), dense([70_001], "int32", () => 1)];
    expect((await executor.evaluate(scatterAdd(x, 0, index, 1))).toArray()).toEqual([-0, 70_001, -0]);
  });

  test.each([
    [5, "int32", -1],
    [5, "int32", 5],
    [5, "int64", 2 ** 32 + 1],
    [300_000, "int32", 2 ** 31 - 1],
  ])("refuses, among %d places, the %s index %d", async (places, dtype, bad) => {
    const ids = dense([999], dtype, (at) => (at === 997 ? bad : at % 5));
    await expect(executor.evaluate(bincount(ids, places))).rejects.toMatchObject({
      code: "SHAPE",
      message: expect.stringContaining(`bincount: an index is out of range for an axis of size ${places}`),
    });
  });
});
