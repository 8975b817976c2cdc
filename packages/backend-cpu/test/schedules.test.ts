// Large shapes, one for each way of walking and sharing a sweep. Each asserts that it got that way, and the right result.
import { reference } from "@opfuse/backend-reference";
import { geometryOf, lowerStages } from "@opfuse/codegen/internal";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { targetOf } from "../src/backend.js";
import { cpu } from "../src/index.js";
import { ISAS } from "../src/native/isa.js";
import { tile } from "../src/tiling/tiling.js";
import { workloadOf } from "../src/tiling/workload.js";
import { firstDifference, slowly, wholeNumbers } from "./drawn-layouts.mjs";

const { add, amax, argmax, cummax, cumsum, equal, mul, rollingSum, shift, sub, sum, transpose } = ops;

const drawdown = (x, dim) => {
  const level = cumsum(x, dim);
  const peaks = cummax(level, dim);
  return { peak: peaks.indices, fall: argmax(sub(peaks.values, level), dim) };
};
const spaced = (x, dim) => drawdown(ops.slice(x, dim, { step: 2 }), dim).fall;
const belowPeak = (x, dim) => sub(x, amax(x, dim, { keepDims: true }));
const window = (x, dim) => rollingSum(x, dim, 7);
const backtest = (x, dim) =>
  sum(mul(shift(rollingSum(x, dim, 7, { minCount: 1 }), dim, 1, { fill: 0 }), x), dim);
/** The index is in range only once the window is as full as it can be. */
const lookBack = (x, dim) => {
  const filled = ops.cast(rollingSum(add(mul(x, 0), 1), dim, 5, { minCount: 1 }), "int32");
  return ops.gather(x, dim, sub(filled, ops.minimum(add(ops.arange(x.shape[dim]), 1), 5)));
};
/** It reads a shifted input, and writes bools too. */
const backwards = (x, dim) => {
  const toCome = cumsum(sub(x, shift(x, dim, 1, { fill: 0 })), dim, { reverse: true });
  return [toCome, ops.gt(toCome, x)];
};
const peaksToCome = (x, dim) => {
  const { values } = cummax(sub(x, shift(x, dim, 1, { fill: 0 })), dim, { reverse: true });
  return [values, ops.gt(values, add(x, 20))];
};
/** Costly enough to be chained. Its factors are 1 and -1, so that a fault in any carry shows to the end. */
const swings = (x, dim, reverse = false) =>
  ops.linearRecurrence(ops.where(ops.lt(x, -6), -1, 1), x, dim, { reverse });
const swingsBack = (x, dim) => swings(ops.cast(x, "float64"), dim, true);
const widestSwing = (x, dim) => argmax(swings(swings(x, dim), dim), dim);
/** Each result has an edge of its own: at either end, across the rows, and where a window first has enough. */
const edges = (x, dim) => [
  add(rollingSum(x, dim, 35, { minCount: 34 }), shift(x, dim, -290, { fill: 5 })),
  add(shift(rollingSum(x, dim, 3), dim, 520, { fill: 7 }), shift(x, dim === 0 ? 1 : 0, 1, { fill: 9 })),
];
const slowSum = (x, dim) => sum(slowly(x), dim);
const slowDrawdown = (x, dim) => argmax(slowly(cummax(slowly(cumsum(x, dim)), dim).values), dim);
/** Of float64 that are whole, or all minus infinity, or sometimes NaN. */
const wideArgmax = (x, dim) => {
  const wide = wholeNumbers(x.shape, 1, "float64");
  return [wide, sub(wide, Infinity), ops.where(ops.gt(wide, 9), Number.NaN, wide)].map((each) =>
    argmax(each, dim),
  );
};
const total = (x, dim) => sum(amax(x, dim));
const rowsAndResults = (x, dim) => [belowPeak(x, dim), argmax(belowPeak(x, dim), dim), amax(x, dim)];
const timesFirst = (x, dim) => mul(x, wholeNumbers(x.shape.with(dim, 1), 2));

/** The name, the graph, its input's shape and axis, and what `scheduleOf` must say. */
const SCHEDULES = [
  ["a long row", sum, [9, 5003], 1, { walk: "along", isCut: false }],
  ["a row shared by tasks", sum, [1, 150_013], 1, { walk: "along", isCut: true }],
  ["short rows, transposed", sum, [20_011, 7], 1, { transposes: true, reducesLanes: false }],
  [
    "a leading axis shared by tasks",
    sum,
    [4001, 67],
    0,
    { transposes: false, reducesLanes: false, isCut: true },
  ],
  ["a few long rows added up", sum, [5, 210_011], 0, { unrolledSteps: 5 }],
  ["a few long rows read back", rowsAndResults, [3, 350_003], 0, { unrolledSteps: 3, stages: 2 }],
  ["unrolled steps, of which the last tile has fewer", argmax, [101, 10_391], 0, { lacksSteps: true }],
  ["extremes that settle along long rows", wideArgmax, [9, 30_011], 1, { seldomPicks: true, walk: "along" }],
  ["extremes that settle down columns", wideArgmax, [30_011, 8], 0, { seldomPicks: true, walk: "down" }],
  ["long, odd rows times a column", timesFirst, [263, 2003], 1, { overlapped: true }],
  ["long, odd rows read back", belowPeak, [263, 2003], 1, { overlapped: true, stages: 2 }],
  ["a scan of short rows", drawdown, [20_011, 5], 1, { transposes: true, pipelined: false }],
  ["a scan along rows", (x, dim) => cummax(x, dim), [31, 5003], 1, { walk: "along", pipelined: false }],
  ["a scan across wide rows", cumsum, [5, 32_768], 0, { walk: "across" }],
  ["a scan down narrow rows", drawdown, [40, 301, 16], 1, { walk: "down", transposes: false }],
  ["one long scan", drawdown, [1, 300_013], 1, { pipelined: true, isCut: true }],
  ["one long scan of spaced elements", spaced, [1, 300_013], 1, { walk: "along", pipelined: true }],
  ["one long costly scan", swings, [1, 140_013], 1, { chained: true, transposes: true }],
  ["costly reverse scans of a few rows", swingsBack, [2, 140_013], 1, { chained: true }],
  ["a costly scan down a narrow table", swings, [140_013, 3], 0, { chained: true, transposes: true }],
  ["a reverse scan down a narrow table", swingsBack, [9001, 3], 0, { backward: true }],
  ["two costly scans into a reduction", widestSwing, [140_013], 0, { chained: true, reducesLanes: true }],
  ["a few long scans side by side", cumsum, [20_003, 16], 0, { pipelined: true, reducesLanes: false }],
  ["a reverse scan along rows", backwards, [31, 5003], 1, { pipelined: false, isMirrored: true }],
  ["one long reverse scan", peaksToCome, [1, 300_013], 1, { pipelined: true, isMirrored: true }],
  ["one long reverse sum", backwards, [1, 300_013], 1, { pipelined: true }],
  ["a transpose", (x) => mul(transpose(x, 0, 1), 2), [301, 259], 0, { walk: "along", transposes: true }],
  ["rows read back", belowPeak, [31, 5003], 1, { walk: "along", stages: 2 }],
  ["short rows read back", belowPeak, [20_011, 6], 1, { transposes: true, stages: 2 }],
  ["columns read back", belowPeak, [301, 517], 0, { transposes: false, reducesLanes: false, stages: 2 }],
  ["whole rows along the lanes", belowPeak, [131, 515], 1, { wholeRows: true, walk: "along" }],
  ["whole rows down", rowsAndResults, [3, 20_011], 0, { wholeRows: true, walk: "down", stages: 2 }],
  ["whole rows of scans", drawdown, [20_011, 5], 1, { wholeRows: true, transposes: true }],
  ["rows on fewer lanes", drawdown, [3, 2001, 8], 1, { lanes: 8 }],
  ["short rows times one row", timesFirst, [20_011, 5], 0, { flat: true }],
  ["short rows times a row for each layer", timesFirst, [7, 2003, 5], 1, { flat: true }],
  ["long, odd rows times one row", timesFirst, [1201, 157], 0, { flat: true }],
  ["long, odd rows times a row for each layer", timesFirst, [3, 400, 131], 1, { flat: true }],
  ["short rows times a column", timesFirst, [5003, 21], 1, { flat: true }],
  ["a total over many tasks", total, [3001, 67], 1, { totals: 1, isCut: false }],
  ["a total over rows that are cut", total, [2, 150_013], 1, { totals: 1, isCut: true }],
  ["a long chain", slowly, [527, 1001], 0, { skewed: true }],
  ["a long chain along whole rows", slowSum, [263, 2003], 1, { skewed: true, wholeRows: true }],
  ["long chains between scans", slowDrawdown, [513, 1027], 1, { skewed: true }],
  ["long chains in one long scan", slowDrawdown, [530_017], 0, { skewed: true, pipelined: true }],
  ["windows down rows", window, [301, 259], 1, { walk: "down", transposes: true, hasHalo: false }],
  ["edges of windows and shifts", edges, [33, 1027], 1, { steadies: true, inStrips: true }],
  ["edges down columns", edges, [1027, 33], 0, { steadies: true, inStrips: false }],
  ["edges of segments", edges, [2, 17_003], 1, { steadies: true, inStrips: true, hasHalo: true }],
  ["windows in segments", window, [1, 70_001], 1, { walk: "down", transposes: true, hasHalo: true }],
  ["segments side by side", window, [9001, 16], 0, { transposes: false, hasHalo: true }],
  ["segments of a few rows", window, [5, 4100], 1, { hasHalo: true }],
  ["segments of a few columns", backtest, [4100, 5], 0, { hasHalo: true }],
  ["a gather at places that a window gives", lookBack, [70_001], 0, { hasHalo: true }],
  ["segments into a reduction", backtest, [1, 70_001], 1, { reducesLanes: true, hasHalo: true }],
];

const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

/** How the only kernel of `tree` is scheduled for a machine. */
async function scheduleOf(tree, machine) {
  const backend = await cpu({ engine: "wasm" }).open();
  const groups = [];
  const compile = (group) => groups.push(group) && backend.compile(group);
  const executor = await createExecutor({
    backend: { name: "spy", open: async () => ({ ...backend, compile }) },
  });
  executor.explain(tree);
  await executor.dispose();
  expect(groups).toHaveLength(1);
  const sweep = lowerStages(groups[0], targetOf(machine));
  const tiling = tile(workloadOf(sweep, machine), geometryOf(groups[0], sweep), 3);
  const { variant, tasks, halo, layout, streams } = tiling;
  const { parts } = tasks;
  const [stages, totals] = [sweep.stages.length, sweep.total.reductions.length];
  return {
    ...variant,
    stages,
    totals,
    streams,
    laneAxisSize: layout.axes[0].size,
    isCut: parts > 1,
    hasHalo: halo > 0,
    lacksSteps: layout.axes[1].size % variant.unrolledSteps > 0,
    isMirrored: variant.mirrored.length > 0,
  };
}

const executors = await Promise.all(
  CPU_ENGINES.map((engine) => createExecutor({ backend: cpu({ engine, threads: 3 }) })),
);
afterAll(() => Promise.all(executors.map((executor) => executor.dispose())));

test.each(SCHEDULES)("%s", async (_, graph, shape, dim, schedule) => {
  const tree = graph(wholeNumbers(shape, 1), dim);
  // The portable machine is WebAssembly's too.
  for (const { machine } of [ISAS.portable, ISAS.avx2])
    expect(await scheduleOf(tree, machine)).toMatchObject(schedule);
  const wanted = await expected.evaluate(tree);
  for (const executor of executors)
    expect(firstDifference(await executor.evaluate(tree), wanted), executor.backend.name).toBeUndefined();
});

test("a large transpose is streamed only by a machine that can, along its output's ragged rows", async () => {
  const tree = mul(transpose(wholeNumbers([385, 21_810], 1), 0, 1), 2);
  expect(await scheduleOf(tree, ISAS.avx512.machine)).toMatchObject({ streams: true, laneAxisSize: 385 });
  expect(await scheduleOf(tree, ISAS.portable.machine)).toMatchObject({ streams: false });
});

describe.each(executors.map((executor) => [executor.backend.name, executor]))("%s", (_, executor) => {
  test.each([
    [[301, 259], 1],
    [[1, 300_013], 1],
    [[20_011, 3], 1],
    [[1100, 291], 0],
    [[140_003, 2], 0],
  ])("equal finds one difference anywhere in %j along %i", async (shape, dim) => {
    const x = wholeNumbers(shape, 3);
    const peaks = await executor.evaluate(cummax(x, dim).values);
    const size = peaks.data.length;
    for (const at of [-1, 0, size >> 1, size - 1]) {
      const changed = tensor(
        peaks.data.map((value, index) => (index === at ? -99 : value)),
        { shape },
      );
      expect((await executor.evaluate(equal(cummax(x, dim).values, changed))).item()).toBe(at < 0);
    }
  });

  test.each(["float32", "float64"])("very short rows of %s are read and written in order", async (dtype) => {
    for (let length = 2; length <= 9; length++) {
      const x = wholeNumbers([Math.ceil(17_000 / length), length], length, dtype);
      for (const tree of [cumsum(x, 1), cumsum(x, 1, { reverse: true })])
        expect(firstDifference(await executor.evaluate(tree), await expected.evaluate(tree))).toBeUndefined();
    }
  });

  test.each([
    ["very short rows", (x) => cumsum(x, 1), [1_400_003, 3]],
    ["the results of rows", (x) => sum(x, 0), [2, 4_200_003]],
    ["rows that start anywhere", (x) => mul(x, ops.slice(x, 0, { stop: 1 })), [4099, 1031]],
    ["a transpose", (x) => mul(transpose(x, 0, 1), 2), [4099, 1031]],
    ["a scan down whole lines", (x) => cummax(x, 0).values, [4099, 1040]],
    ["windows", (x) => ops.rollingMax(x, 1, 3, { minCount: 1 }), [4099, 1031]],
    ["windows along whole lines", (x) => ops.rollingMax(x, 1, 3, { minCount: 1 }), [4099, 1040]],
    ["a transpose into whole lines", (x) => mul(transpose(ops.cast(x, "float64"), 0, 1), 2), [4104, 520]],
  ])("a streamed output has the bits of a cached one: %s", async (_, graph, shape) => {
    const x = await executor.evaluate(ops.randn(shape, { seed: 1 }), { resident: true });
    // Resident results are streamed past the cache, and new arrays are not.
    const streamed = await executor.evaluate(graph(x), { resident: true });
    const [got, wanted] = [await streamed.read(), await executor.evaluate(graph(x))];
    expect(Buffer.from(got.data.buffer).equals(Buffer.from(wanted.data.buffer))).toBe(true);
    for (const each of [x, streamed]) each.dispose();
  });

  test("a window too long to run whole still sums in float64", async () => {
    const sums = await executor.evaluate(rollingSum(ops.full([140_000, 16], 0.1), 0, 70_000));
    expect(sums.data.at(-1)).toBe(Math.fround(70_000 * Math.fround(0.1)));
  });

  test("sums of 2^26 values keep a relative error under 1e-6", async () => {
    const size = 2 ** 26;
    const x = ops.full([size], 0.1);
    const exact = size * Math.fround(0.1);
    const [total, last] = await executor.evaluate([sum(x), ops.amax(cumsum(x, 0))]);
    expect(Math.abs(total.item() / exact - 1)).toBeLessThan(1e-6);
    expect(Math.abs(last.item() / exact - 1)).toBeLessThan(1e-6);
  });
});
