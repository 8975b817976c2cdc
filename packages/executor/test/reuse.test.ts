// A plan made from another size's outline must be the very plan that the passes would have made.
import { DTYPES, tensor } from "@opfuse/core";
import { domainOf, sizeOf, structureKey, Tensor } from "@opfuse/core/internal";
import * as ops from "@opfuse/ops";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ROUTINES } from "../../backend-reference/src/routines.ts";
import { RandomGraph } from "../../conformance/src/random/graph.ts";
import { recipes } from "../../conformance/src/random/recipe.ts";
import { Guards } from "../src/planning/guards.ts";
import { capture } from "../src/planning/passes/capture.ts";
import { Plans } from "../src/planning/plans.ts";
import { openMock } from "./mock-backend.ts";

const {
  add,
  amax,
  broadcastTo,
  concat,
  cumsum,
  div,
  exp,
  flip,
  mul,
  permute,
  reshape,
  slice,
  sqrt,
  sub,
  sum,
  transpose,
} = ops;

/** It only plans. Its thresholds are low, so that small sizes fall on both sides of them. */
const planner = (name, limits, opinions) => ({
  info: { name },
  limits: { operands: 12, cost: 200, routines: ["sort", "searchsorted", "matmul"], ...limits },
  supports: () => true,
  compile: () => ({}),
  ...opinions,
});
const STAGED = {
  patterns: ["window", "shift", "scanBy", "reduceBy"],
  routines: ROUTINES,
  spanElements: 3,
  rowBytes: 32,
  totals: true,
};
const BACKENDS = {
  "a plain backend": [planner("plain")],
  "one with stages": [planner("staged", STAGED)],
  "one that minds sizes": [
    planner("picky", STAGED, {
      supports: (node) => sizeOf(domainOf(node)) % 5 !== 0,
      standsAlone: (node) => (sizeOf(domainOf(node)) % 7 === 0 ? "sevens" : undefined),
    }),
    planner("fallback", { routines: ROUTINES }),
  ],
};

/** Everything that a backend or a run can see, with each value numbered by its identity. */
function spell({ slots, steps, results, workspaceBytes, footprintBytes }) {
  const ids = new Map();
  const value = (each) => [
    ids.get(each) ?? ids.set(each, ids.size).get(each),
    each.dtype,
    each.shape,
    each.from,
  ];
  const operand = (each) => [value(each.value), each.strides, each.offset];
  const kernels = steps.map(({ group, device, inputs, outputs, scalars, frees }) => [
    [device, inputs, outputs, scalars, frees, group.shape, structureKey(group)],
    [group.inputs.map(operand), group.scalars.map(value), group.outputs.map(operand)],
    group.nodes.map((node) => [
      node.op.id,
      node.attrs,
      node.level,
      node.inputs.map(value),
      node.outputs.map(value),
    ]),
  ]);
  return JSON.stringify([slots, results, workspaceBytes, footprintBytes, kernels], (_, each) =>
    typeof each === "bigint" ? `${each}n` : each,
  );
}

/** How many of the graphs were planned without the passes. */
function countReuses(backends, graphs) {
  const plans = new Plans(backends, true);
  return graphs.filter((roots) => {
    const plan = plans.for(capture(roots), false);
    expect(spell(plan)).toBe(spell(new Plans(backends, true).for(capture(roots), false)));
    return plan.isResized;
  }).length;
}

const input = (...shape) => new Tensor("float32", shape, { kind: "parameter", owner: {}, index: 0 });
const rowSums = (x, dim = -1) => sum(x, dim, { keepDims: true });

const TRICKY = {
  softmax(a, b, c) {
    const x = input(a, b, c);
    const e = exp(sub(x, rowSums(x, 1)));
    return div(e, rowSums(e, 1));
  },
  "a top k, and a median": (a, b, c) => [
    ops.topk(input(a, b + c), c, 1).values,
    ops.median(input(a, b + 1, c), 1),
  ],
  "a product of views": (a, b, c) => ops.matmul(transpose(input(c, b, a), 1, 2), flip(input(b, c + 1), 0)),
  "an outer product": (a, b, c) => [mul(exp(input(a, 1)), input(b)), exp(input(c, b))],
  "a reshaped transpose": (a, b, c) => exp(reshape(transpose(input(a * b, c), 0, 1), [c * b, a])),
  "a reshape that strides may express": (a, b, c) =>
    exp(reshape(slice(input(a * c, b + 1), 1, { stop: b }), [a * b, c])),
  "a slice that may be whole": (a, b, c) =>
    slice(cumsum(input(a * b), 0), 0, { start: c % 3, step: 1 + (c % 2) }),
  "slices of a concat": (a, b, c) =>
    slice(concat([input(a, b), flip(input(a, c), 1), input(a, b)], 1), 1, { start: c }),
  "row sums read along the wrong axis": (a, b, c) => [a, c].map((n) => add(input(a, n), sum(input(n, b), 1))),
  "row sums that may come back transposed"(a, b, c) {
    const x = input(a, a, a, b);
    return div(x, permute(broadcastTo(rowSums(x, [1, 2, 3]), x.shape), c % 2 ? [0, 2, 1, 3] : [1, 0, 2, 3]));
  },
  "row sums that may be read transposed": (a, b, c) =>
    exp(permute(rowSums(input(a, a, b)), c % 2 ? [2, 0, 1] : [2, 1, 0])),
  "row sums that may be reshaped": (a, b, c) =>
    sum(exp(reshape(rowSums(input(a, b, 2)), c % 2 ? [a, b] : [b, a]))),
  "a result that may be in order": (a, b, c) =>
    permute(cumsum(input(a, 1, b), 0), c % 2 ? [1, 0, 2] : [1, 2, 0]),
  "a broadcast root": (a, b, c) => mul(sqrt(input(a, 1)), input(a, b * c * 1024)),
  "a window and a scan": (a, b) => cumsum(ops.rollingSum(exp(input(a, b + 2)), 1, 2), 1),
};

describe.each(Object.entries(BACKENDS))("a reused plan is the fresh one, on %s", (_, backends) => {
  const SIZES = [4, 6, 2, 0, 3, 1, 5];
  const aSize = fc.constantFrom(...SIZES, 2, 3, 4);
  const triples = fc.sample(fc.tuple(aSize, aSize, aSize), { numRuns: 60, seed: 1 });

  test("for graphs whose plans turn on their sizes", () => {
    const counts = Object.values(TRICKY).map((build) =>
      countReuses(
        backends,
        triples.map((sizes) => [build(...sizes)].flat()),
      ),
    );
    expect(counts.filter((count) => count > 5).length).toBeGreaterThanOrEqual(counts.length - 1);
  });

  test("for random graphs", () => {
    const counts = fc
      .sample(recipes(DTYPES, { largeShare: 0 }), { numRuns: 15, seed: 1 })
      .map((recipe, seed) => {
        const aShape = fc.array(aSize, {
          minLength: 1 + (seed % 3),
          maxLength: 1 + (seed % 3),
        });
        const graphs = fc
          .sample(aShape, { numRuns: 12, seed })
          .map((shape) => new RandomGraph(recipe, shape, DTYPES));
        return countReuses(
          backends,
          graphs.map(({ outputs, values }) => outputs.map((name) => values[name])),
        );
      });
    expect(counts.reduce((a, b) => a + b)).toBeGreaterThan(20);
  });
});

test("new lengths run no pass, through evaluate or a compiled function", async () => {
  const { executor } = await openMock();
  const admit = vi.spyOn(Guards.prototype, "admit");
  onTestFinished(() => admit.mockRestore());
  const centre = (x) => sub(x, amax(x, 0, { keepDims: true }));
  const compiled = executor.compile(centre);
  for (let length = 2; length < 12; length++) {
    const values = Array.from({ length }, (_, index) => index);
    const result = await (length % 2 ? compiled(tensor(values)) : executor.evaluate(centre(tensor(values))));
    expect(result.toArray()).toEqual(values.map((value) => value - length + 1));
  }
  expect(admit.mock.results.filter(({ value }) => value)).toHaveLength(9);
});

test("explain names the sizes that it was asked about", async () => {
  const { executor } = await openMock();
  const graph = (length) => [length, length + 1].map((each) => exp(tensor(new Float32Array(each))));
  for (const length of [3, 7]) await executor.evaluate(graph(length));
  expect(executor.explain(graph(7)).kernels[0].cuts.join()).toContain("[7], not [8]");
});

test("a large broadcast repeats no division", () => {
  const plans = new Plans(BACKENDS["a plain backend"], true);
  const kernelsFor = (width) =>
    plans.for(capture([broadcastTo(div(1, input(4, 1)), [4, width])]), false).steps.length;
  expect([8191, 8192].map(kernelsFor)).toEqual([1, 2]);
});

test.each([
  ["when they come again", {}, 2],
  ["at once, if its kernels are slow to prepare", { prepare: async () => {} }, 1],
])("a plan for new sizes is kept %s", (_, kernel, compiles) => {
  const compile = vi.fn(() => kernel);
  const plans = new Plans([planner("plain", {}, { compile })], true);
  for (const length of [3, 3, 4, 4, 4, 4]) plans.for(capture([exp(input(length))]), false);
  expect(compile).toHaveBeenCalledTimes(1 + compiles);
});

test("a product that has become thin does not take the outline of one that was not", () => {
  const backends = [planner("thin", { thinElements: 16 })];
  const products = [50, 60, 90_000].map((rows) => [ops.matmul(input(rows, 3), input(3, 4))]);
  expect(countReuses(backends, products)).toBe(1);
});
