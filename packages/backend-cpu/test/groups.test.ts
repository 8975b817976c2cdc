import { tensor } from "@opfuse/core";
import {
  add,
  amax,
  argmax,
  cummax,
  cumsum,
  defineReduction,
  defineScan,
  full,
  gt,
  rollingSum,
  shift,
  sum,
  where,
} from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { seededBelow } from "../../../test/support/seeded.ts";
import { checkGroups, FOLDS } from "./drawn-groups.mjs";
import { dense, ENGINES, expectSame, LAYOUTS, laidOut } from "./drawn-operands.js";
import { setsHere } from "./jit/support.js";
import { inProcess } from "./support.js";

const SEEDS = 9;
/** [outer, length, inner, groups]: partial vectors and blocks, many lines, and a line in several parts. */
const SIZES = [
  [1, 1, 1, 3],
  [2, 16, 1, 2],
  [3, 37, 11, 5],
  [1, 531, 2, 70],
  [1, 135_001, 1, 9],
];

// Its combiner does not commute, and its identity works on the earlier side only.
const last = defineReduction({
  name: "last",
  needsElements: true,
  identity: [0],
  combine: (_, later) => later,
});

// Gives the element before each. Its identity would pass for an element, on the later side.
const previous = defineScan({
  name: "previous",
  identity: [0, 0, 0],
  lift: (x) => [full([], 0), x, full([], 1)],
  combine: ([, before], [own, latest, isAlone]) => [where(gt(isAlone, 0), before, own), latest, full([], 0)],
  finish: ([before]) => before,
});

/** Runs of one group, mixed ones, and each in turn. The last group is only met at the end. */
function idsOf(length, count, random) {
  const mixed = (at) => [Math.floor(at / 45), random(count - 1), at][Math.floor(at / 100) % 3] % (count - 1);
  return (at) => (at > length - 3 ? count - 1 : mixed(at));
}

describe.each(ENGINES)("folds by groups on $engine", ({ engine, executor, alone }) => {
  test.each(["float32", "int8", "int64", "float16"])(
    "agree with the reference for %s, in any layout",
    async (dtype) => {
      for (const [at, [outer, length, inner, count]] of SIZES.entries()) {
        if (length > 1000 && dtype !== "float32") continue;
        const random = seededBelow(at);
        const by = { ids: laidOut(LAYOUTS[at % 4], [length], "int32", idsOf(length, count, random)), count };
        const x = laidOut(LAYOUTS[(at + 1) % 5], [outer, length, inner], dtype, () => random(99) - 49);
        const results = [cummax(x, 1, { by, reverse: at % 2 === 1 }).indices, last(x, 1, { by })];
        if (length < 1000)
          results.push(cumsum(x, 1, { by, starts: gt(x, 40) }), argmax(x, 1, { by }), amax(x, 1, { by }));
        await expectSame(executor, results, `${[outer, length, inner]}`);
      }
    },
  );

  test.each(Object.keys(FOLDS))("drawn tables of many series: %s", async (name) => {
    expect(await checkGroups(executor, SEEDS, [name])).toBe(SEEDS);
  });

  test.each([
    [1, 90_001, 7],
    [1, 60_001, 37],
    [1, 5003, 300],
    [70, 20_001, 1],
  ])("take [%d, %d, %d] in parts and rounds, as a plain loop does", async (outer, length, inner) => {
    const [random, count] = [seededBelow(length), 9];
    // The last two groups are each absent from most parts.
    const idAt = (at) =>
      at % (length - 5) < 2 ? count - 1 : at === length >> 1 ? count - 2 : random(count - 2);
    const by = { ids: dense([length], "int32", idAt), count };
    const x = dense([outer, length, inner], "float64", () => random(1e6) / 1e6);
    const [totals, running] = [new Float64Array(outer * count * inner), x.data.slice()];
    for (const [at, value] of x.data.entries()) {
      const row = Math.floor(at / inner);
      const place = (Math.floor(row / length) * count + by.ids.data[row % length]) * inner + (at % inner);
      totals[place] += value;
      running[at] = totals[place];
    }
    const results = [sum(x, 1, { by }), cumsum(x, 1, { by })];
    const found = await executor.evaluate(results);
    const firstWrong = (wanted, index) =>
      wanted.findIndex((value, at) => !(Math.abs(value - found[index].data[at]) < 1e-8));
    expect([totals, running].map(firstWrong)).toEqual([-1, -1]);
    await expectSame(executor, results, "on one thread", alone);
  });

  test("a part that never met a group does not replace what came before it", async () => {
    const [length, inner] = [40_000, 20];
    const isRare = (at) => at === 3 || at === length - 3;
    const by = { ids: dense([length], "int32", (at) => Number(isRare(at))), count: 2 };
    const x = dense([length, inner], "float32", (at) => at);
    const { data } = await executor.evaluate(previous(x, 0, { by }));
    expect([...data.subarray((length - 3) * inner).subarray(0, inner)]).toEqual([
      ...x.data.subarray(3 * inner, 4 * inner),
    ]);
  });

  test("a result may ignore the state", async () => {
    const definition = {
      name: "one",
      identity: [0],
      combine: ([a], [b]) => [add(a, b)],
      finish: () => full([], 1),
    };
    const by = { ids: tensor([0, 2, 0], { dtype: "int32" }), count: 3 };
    const results = [defineScan, defineReduction].map((define) =>
      define(definition)(tensor([4, 5, 6]), 0, { by }),
    );
    for (const result of await executor.evaluate(results)) expect(result.toArray()).toEqual([1, 1, 1]);
    await expectSame(executor, results, "the reference");
  });

  test("shift by any distance, either way", async () => {
    for (const [at, [, length, inner, count]] of SIZES.entries()) {
      const by = {
        ids: laidOut(LAYOUTS[at % 4], [length], "int32", idsOf(length, count, seededBelow(at))),
        count,
      };
      const x = dense([length, inner], "float32", Number);
      const distances = length > 1000 ? [-5000] : [0, 1, -1, 7, -3, 2 ** 32 + 1];
      await expectSame(
        executor,
        distances.map((n) => shift(x, 0, n, { by })),
        `${length}`,
      );
    }
  });

  test("give the same bits on any number of threads, and the sums of a plain loop", async () => {
    const [random, length, count] = [seededBelow(3), 2_200_001, 700];
    const by = { ids: dense([length], "int32", idsOf(length, count, random)), count };
    const x = dense([length], "float64", () => random(1e6) / 1e6);
    await expectSame(executor, [cumsum(x, 0, { by }), sum(x, 0, { by })], "sums", alone);

    const totals = new Float64Array(count);
    const { data } = await executor.evaluate(cumsum(x, 0, { by }));
    const isWrong = (value, at) => {
      totals[by.ids.data[at]] += x.data[at];
      return !(Math.abs(value - totals[by.ids.data[at]]) < 1e-8);
    };
    expect(data.findIndex(isWrong)).toBe(-1);
  });

  test.each([engine === "wasm" ? 600_000 : 2_000_000])("take 700,001 rows in %d groups", async (count) => {
    const random = seededBelow(count);
    const by = { ids: dense([700_001], "int32", () => random(count)), count };
    const x = dense([700_001], "float64", () => random(99));
    const [totals, latest] = [0, -1].map((start) => new Float64Array(count).fill(start));
    const [running, before] = [x.data.slice(), x.data.slice()];
    for (const [at, id] of by.ids.data.entries()) {
      totals[id] += x.data[at];
      [running[at], before[at], latest[id]] = [totals[id], latest[id], x.data[at]];
    }
    const found = await executor.evaluate([
      sum(x, 0, { by }),
      cumsum(x, 0, { by }),
      shift(x, 0, 1, { by, fill: -1 }),
    ]);
    const firstWrong = (wanted, index) => wanted.findIndex((value, at) => value !== found[index].data[at]);
    expect([totals, running, before].map(firstWrong)).toEqual([-1, -1, -1]);
  });

  test("take no memory for each group, where ids are sparse", async () => {
    const count = 2 ** 31 - 1;
    const by = { ids: dense([4], "int32", (at) => (at % 2) * (count - 1)), count };
    const x = dense([4], "float64", (at) => at + 1);
    const results = [cumsum(x, 0, { by }), rollingSum(x, 0, 2, { by }), shift(x, 0, 1, { by })];
    expect(executor.explain(results).workspaceBytes).toBeLessThan(2 ** 16);
    expect((await executor.evaluate(results)).map((result) => result.toArray())).toEqual([
      [1, 2, 4, 6],
      [Number.NaN, Number.NaN, 4, 6],
      [Number.NaN, Number.NaN, 1, 2],
    ]);
  });

  test.each([
    ["among others", (at) => (at === 40 ? 3 : at % 3)],
    ["in a run", (at) => (at < 32 ? -1 : 0)],
  ])("refuse an id out of range %s", async (_, idAt) => {
    const by = { ids: dense([64], "int32", idAt), count: 3 };
    const [x, wide] = [[64], [64, 20]].map((shape) => dense(shape, "float64", Number));
    for (const result of [
      cumsum(x, 0, { by }),
      shift(x, 0, 1, { by }),
      sum(wide, 0, { by }),
      rollingSum(x, 0, 2, { by }),
    ])
      await expect(executor.evaluate(result)).rejects.toMatchObject({
        code: "SHAPE",
        message: expect.stringContaining("by.ids: an index is out of range"),
      });
  });
});

describe.runIf(process.platform === "linux").each(await setsHere())("%s, beside guard pages", (set) => {
  test.each(["start", "end"])("folds by groups touch nothing outside an array's %s", async (side) => {
    const checked = await inProcess(`
      import { checkGroups } from "./test/drawn-groups.mjs";
      import { guardedBackend } from "./test/jit/guarded.mjs";
      const executor = await createExecutor({ backend: await guardedBackend("${set}", "${side}") });
      console.log(await checkGroups(executor, 12, ["sum", "cummax, backward", "cumsum, with starts that the series share"]));`);
    expect(checked).toBe("36");
  });
});
