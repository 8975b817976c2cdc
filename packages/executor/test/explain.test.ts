import { tensor } from "@opfuse/core";
import {
  add,
  amax,
  amin,
  argmax,
  broadcastTo,
  concat,
  cummax,
  cummin,
  cumsum,
  defineOp,
  defineScan,
  div,
  equal,
  exp,
  flip,
  gather,
  log,
  maximum,
  mean,
  mul,
  neg,
  reshape,
  slice,
  sub,
  sum,
  transpose,
  xlogy,
} from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { openMock } from "./mock-backend.ts";

const matrix = () => tensor(new Float32Array(64 * 32), { shape: [64, 32] });
const [a, p, q, ref] = [matrix(), matrix(), matrix(), matrix()];
const row = tensor(new Float32Array(32));
const index = tensor(new Int32Array(64 * 32), { shape: [64, 32] });
const MATRIX_BYTES = 64 * 32 * 4;

const fiveOps = equal(cummax(mul(exp(a), xlogy(p, q)), -1).values, ref);
const explain = async (tree, ...options) => (await openMock(...options)).executor.explain(tree);
const opsOf = ({ kernels }) => kernels.map(({ ops }) => ops.join(" "));

test("the five ops are one kernel that stores one byte, and explaining runs nothing", async () => {
  const { executor, stats } = await openMock();
  const plan = executor.explain(fiveOps);
  expect(plan.workspaceBytes).toBe(0);
  expect(plan.kernels).toMatchObject([
    {
      ops: ["exp", "xlogy", "mul", "cummax", "equal"],
      backend: "mock",
      source: "5 nodes",
      bytesRead: 4 * MATRIX_BYTES,
      bytesWritten: 1,
      cuts: [],
    },
  ]);
  expect(String(plan)).toContain("1. mock over [64, 32]: exp, xlogy, mul, cummax, equal");
  expect([stats.launched, stats.allocated]).toEqual([0, 0]);
});

test("fuse: false runs one op per kernel", async () => {
  const plan = await explain(fiveOps, {}, { fuse: false });
  expect(opsOf(plan)).toEqual(["exp", "xlogy", "mul", "cummax", "equal"]);
  expect(plan.workspaceBytes).toBe(3 * MATRIX_BYTES);
  expect(String(plan)).toContain("fusion is off");
});

describe("one kernel, with no temporary", () => {
  const drawdown = sub(1, div(a, cummax(a, 0).values));
  const square = defineOp({ name: "square", operands: ["x"], body: (x) => mul(x, x) });
  const peak = defineScan({ name: "peak", identity: [-Infinity], combine: ([x], [y]) => [maximum(x, y)] });

  test.each(
    Object.entries({
      drawdown: [amax(drawdown, 0), argmax(drawdown, 0)],
      kl: sum(sub(xlogy(p, p), xlogy(p, q)), -1),
      "scan, map, scan, reduce": sum(cummax(exp(cumsum(a, 1)), 1).values, 1),
      "reverse scans": cummin(cumsum(a, 0, { reverse: true }), 0, { reverse: true }),
      "a scan inside a reduction over every axis": amax(cumsum(a, 0)),
      "a user's ops": sum(square(peak(square(a), 1)), 1),
      "views of inputs": exp(slice(flip(transpose(a, 0, 1), 1), 0, { step: 2 })),
      "a view of an expression": cumsum(transpose(mul(exp(a), p), 0, 1), 1),
      "a reshaped result": reshape(cumsum(a, 1), [-1]),
      "a cheap producer across a broadcast": mul(a, neg(row)),
      "a gather at computed positions": exp(gather(a, 1, cummax(index, 1).values)),
    }),
  )("%s", async (_, tree) => {
    const plan = await explain(tree);
    expect([plan.kernels.length, plan.workspaceBytes], String(plan)).toEqual([1, 0]);
  });

  test("reductions share one read", async () => {
    const { kernels } = await explain([sum(a, 1), mean(a, 1), amax(a, 1), amin(a, 1)]);
    expect(kernels.map(({ bytesRead }) => bytesRead)).toEqual([MATRIX_BYTES]);
  });
});

test("softmax takes at most three sweeps", async () => {
  const grown = exp(sub(a, amax(a, -1, { keepDims: true })));
  const { kernels } = await explain(div(grown, sum(grown, -1, { keepDims: true })));
  expect(kernels.length).toBeLessThanOrEqual(3);
});

test("common subexpressions are merged, unless a number or an option differs", async () => {
  expect(opsOf(await explain(add(exp(mul(a, 2)), exp(mul(a, 2)))))).toEqual(["mul exp add"]);
  expect(opsOf(await explain([mul(a, 0), mul(a, -0)]))).toEqual(["mul mul"]);
  expect(opsOf(await explain([exp(a), exp(a, { precision: "high" })]))).toEqual(["exp exp"]);
});

test("what nobody reads is neither computed nor stored", async () => {
  const { values } = cummax(a, 1);
  log(values);
  expect((await explain(values)).kernels).toMatchObject([{ ops: ["cummax"], bytesWritten: MATRIX_BYTES }]);
  expect(opsOf(await explain(equal(exp(a), exp(row))))).toEqual(["full"]);
});

test.each([
  [
    "a broadcast reduction",
    sub(a, mean(a, 1, { keepDims: true })),
    ["mean", "sub"],
    "once its sweep has ended",
  ],
  ["a costly producer", mul(a, exp(row)), ["exp", "mul"], "broadcast"],
  ["scans on two axes", cumsum(cummax(a, 0).values, 1), ["cummax", "cumsum"], "another axis"],
  ["scans both ways", cumsum(cumsum(a, 1, { reverse: true }), 1), ["cumsum", "cumsum"], "the other way"],
  ["a reduction across a scan", sum(cumsum(a, 0), 1), ["cumsum", "sum"], "not among those reduced"],
  ["reductions on two axes", [sum(a, 0), amax(a, 1)], ["sum", "amax"], "other axes"],
  ["a flipped scan", exp(flip(cumsum(a, 1), 1)), ["cumsum", "exp"], "through a view"],
  ["a gather's source", gather(exp(a), 1, index), ["exp", "gather"], "other positions"],
  ["two shapes", [exp(a), log(row)], ["exp", "log"], "[64, 32], not [32]"],
])("the cut at %s has its reason", async (_, tree, ops, reason) => {
  const plan = await explain(tree);
  expect(opsOf(plan)).toEqual(ops);
  expect(plan.kernels[0].cuts.join()).toContain(reason);
  expect(String(plan)).toContain(reason);
});

test("every kernel but the last has a reason", async () => {
  const tree = [exp(concat([log(a), broadcastTo(exp(row), [64, 32])], 0)), sum(a, 0), sum(a, 1), neg(row)];
  const { kernels } = await explain(tree);
  expect(kernels.map(({ cuts }) => cuts.length > 0)).toEqual(kernels.map((_, at) => at < kernels.length - 1));
});

test.each([
  [{ limits: { operands: 3 } }, "more than 3 operands"],
  [{ limits: { cost: 16 } }, "a cost of 16"],
  [
    { standsAlone: ({ op }) => (op.name === "cummax" ? "it is a vendor call" : undefined) },
    "it is a vendor call",
  ],
])("a backend's %o cuts kernels", async (options, reason) => {
  expect(String(await explain(fiveOps, options))).toContain(reason);
});
