// What a backend gets when it can keep rows in cache, and run windows and shifts whole.
import { tensor } from "@opfuse/core";
import * as ops from "@opfuse/ops";
import { expect, test } from "vitest";
import { openMock } from "./mock-backend.ts";

const { add, amax, cumsum, div, exp, flip, full, gather, mean, mul, rollingMean, shift, softmax, sub, sum } =
  ops;

const EXTENDED = {
  cost: 512,
  operands: 24,
  patterns: ["window", "shift", "positions"],
  spanElements: 100,
  rowBytes: 2 ** 19,
  totals: true,
};
const KEEP = { keepDims: true };
const input = (...shape) => tensor(new Float32Array(shape.reduce((a, b) => a * b)), { shape });

async function kernelsOf(graph, shape) {
  // The mock's own `compile` holds groups to contract 1.
  const { executor } = await openMock({ limits: EXTENDED, compile: () => ({ source: "" }) });
  const plan = executor.explain(graph(input(...shape)));
  return { ...plan, count: plan.kernels.length, text: String(plan) };
}

test.each(
  Object.entries({
    softmax: (x) => softmax(x, 1),
    "softmax down the columns": (x) => softmax(x, 0),
    logSoftmax: (x) => ops.logSoftmax(x, 1),
    layerNorm: (x) => ops.layerNorm(x, 1),
    "a z-score": (x) => div(sub(x, mean(x, 1, KEEP)), ops.std(x, 1, KEEP)),
    "a scan of what was read back": (x) => cumsum(softmax(x, 1), 1),
    "work on each row's result": (x) => div(mean(x, 1), exp(amax(x, 1))),
    "a total of the rows' results": (x) => mul(mean(exp(amax(x, 1))), 2),
    "a shift of an input, either way": (x) => sub(shift(x, 0, 3), shift(x, 1, -200)),
    "the next return": (x) => mul(rollingMean(x, 1, 5), shift(div(x, shift(x, 1, 1)), 1, -1)),
    "a shift of a window": (x) => sum(shift(rollingMean(x, 1, 5), 1, 1), 1),
    "a window of a scan": (x) => rollingMean(cumsum(x, 1), 1, 5),
  }),
)("%s is one kernel with no temporary", async (_, graph) => {
  const { count, workspaceBytes, text } = await kernelsOf(graph, [32, 32]);
  expect([count, workspaceBytes], text).toEqual([1, 0]);
});

test.each([
  ["a result read along the other axis", (x) => sub(x, amax(x, 1)), [32, 32], "once its sweep has ended"],
  ["results read in another order", (x) => exp(flip(sum(x, 1), 0)), [32, 32], "once its sweep has ended"],
  ["a reader that reduces other axes", (x) => sum(sub(x, amax(x, 1, KEEP)), 0), [32, 32], "once its sweep"],
  ["a total that is read back", (x) => sub(x, sum(amax(x, 1))), [32, 32], "once its sweep"],
  ["a row that is too long", (x) => sub(x, amax(x, 1, KEEP)), [2, 2 ** 17], "once its sweep"],
  ["a scan that is read ahead", (x) => shift(exp(cumsum(x, 1)), 1, -1), [32, 32], "ahead"],
  ["a shift under one that reads ahead", (x) => shift(shift(exp(x), 1, 2), 1, -1), [32, 32], "twice"],
  [
    "two shifts that read one value ahead",
    (x) => add(shift(exp(x), 1, -1), shift(exp(x), 1, -2)),
    [32, 32],
    "ahead",
  ],
  ["a shift that reads far back", (x) => shift(exp(x), 1, 101), [2, 200], "far back"],
  ["a delay across a scan", (x) => cumsum(shift(exp(x), 1, 1), 0), [32, 32], "another axis"],
  ["a window and a scan on a long axis", (x) => cumsum(rollingMean(x, 1, 5), 1), [2, 101], "so long an axis"],
])("%s is a second kernel, with a reason", async (_, graph, shape, reason) => {
  const { count, text } = await kernelsOf(graph, shape);
  expect(count, text).toBe(2);
  expect(text).toContain(reason);
});

test.each([
  ["float32", [1], [8, 2 ** 17, 1], [8, 2 ** 17 + 1, 1]],
  ["float64", [1], [8, 2 ** 16, 1], [8, 2 ** 16 + 1, 1]],
  ["uint8", [1], [8, 2 ** 17, 1], [8, 2 ** 17 + 1, 1]],
  ["float32", [1], [8, 1310, 100], [8, 1311, 100]],
  ["float32", [1], [1, 341, 384], [1, 342, 384]],
  ["float64", [1], [1, 341, 5000], [1, 342, 5000]],
  ["float32", [0, 2], [341, 100, 8], [342, 100, 8]],
  ["float32", [0, 1], [11, 31, 500], [11, 32, 500]],
])("rows of %s over %j stay at hand at %j, and not at %j", async (dtype, dims, ...shapes) => {
  const graph = (x) => sub(ops.cast(x, dtype), amax(ops.cast(x, dtype), dims, KEEP));
  const plans = await Promise.all(shapes.map((shape) => kernelsOf(graph, shape)));
  expect(plans.map(({ count }) => count)).toEqual([1, 2]);
});

test("a later stage does not gather from what an earlier one computes", async () => {
  const index = full([32, 32], 0, { dtype: "int32" });
  const graph = (x) => add(gather(exp(x), 1, index), sum(exp(x), 1, KEEP));
  expect((await kernelsOf(graph, [32, 32])).count).toBe(2);
});

test("a gather of a few elements computes those alone, and one of many does not", async () => {
  const picking = (count) => (x) => gather(exp(mul(x, 2)), 1, full([32, count], 0, { dtype: "int32" }));
  const [few, many] = await Promise.all([2, 3].map((count) => kernelsOf(picking(count), [32, 32])));
  expect([few.count, few.workspaceBytes, many.count]).toEqual([1, 0, 2]);
});

test("an arange between a reduction and its reader runs before both", async () => {
  const graph = (x) => [sum(x, 1, KEEP), mul(sub(x, sum(x, 1, KEEP)), ops.arange(32))];
  const { kernels, text } = await kernelsOf(graph, [16, 32]);
  expect(
    kernels.map(({ ops }) => ops.includes("arange")),
    text,
  ).toEqual([true, false]);
});

test("a backend that asks for none of it gets only the kinds and groups of contract 1", async () => {
  const seen = new Set();
  const supports = ({ op }) => seen.add(op.kind).size > 0;
  const { executor } = await openMock({ supports });
  const x = input(4, 8);
  expect(executor.explain(softmax(x, 1)).kernels.length).toBeGreaterThan(2);
  executor.explain([shift(rollingMean(x, 1, 3), 1, 1), ops.rand([4, 8], { seed: 1 })]);
  expect([...seen].filter((kind) => !["map", "scan", "reduce", "gather", "arange"].includes(kind))).toEqual(
    [],
  );
});
