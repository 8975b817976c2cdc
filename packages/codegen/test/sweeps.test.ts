// Groups as the executor cuts them, lowered to sweeps and laid over their shapes.
import { tensor } from "@opfuse/core";
import * as ops from "@opfuse/ops";
import { expect, test } from "vitest";
import { openMock } from "../../executor/test/mock-backend.ts";
import { geometryOf, lowerStages } from "../src/internal.ts";

const { add, amax, cummax, cumsum, exp, mean, mul, shift, sub, sum } = ops;
const LIMITS = { patterns: ["window", "shift"], spanElements: 100, rowBytes: 4000, totals: true };
const input = (...shape) => tensor(new Float32Array(shape.reduce((a, b) => a * b)), { shape });

async function lowered(tree, float64 = true) {
  const groups = [];
  const { executor } = await openMock({ limits: LIMITS, compile: (group) => groups.push(group) && {} });
  executor.explain(tree);
  expect(groups).toHaveLength(1);
  const sweep = lowerStages(groups[0], { fma: false, float64 });
  return { ...sweep, ...geometryOf(groups[0], sweep) };
}

const typesOf = ({ outcome }) => outcome.map(({ type }) => type);
const countsOf = ({ scans, stores, reductions, reducedStores }) =>
  [scans, stores, reductions, reducedStores].map(({ length }) => length);

/** The offset and the strides of the first access that `isWanted`. */
function layoutOf({ accesses, offsets, axes }, isWanted) {
  const index = accesses.findIndex(isWanted);
  return [offsets[index], axes.map(({ strides }) => strides[index])];
}

test("a part of a state that no store needs is dropped", async () => {
  const { values, indices } = cummax(input(8), 0);
  expect(typesOf((await lowered(values)).stages[0].scans[0])).toEqual(["f32"]);
  expect(typesOf((await lowered(indices)).stages[0].scans[0])).toEqual(["f32", "i32"]);
});

test("a sum is carried in float64 only on a target that has it", async () => {
  expect(typesOf((await lowered(sum(input(8)))).stages[0].reductions[0])).toEqual(["f64"]);
  expect(typesOf((await lowered(sum(input(8)), false)).stages[0].reductions[0])).toEqual(["f32"]);
});

test("each reduction that is read back ends a stage, and a scan serves every stage that needs it", async () => {
  const level = cumsum(input(4, 8), 1);
  const below = sub(level, amax(level, 1, { keepDims: true }));
  const spread = mean(below, 1, { keepDims: true });
  const { stages, total } = await lowered([sub(input(4, 8), spread), exp(spread), sum(spread)]);
  expect(stages.map(countsOf)).toEqual([
    [1, 0, 1, 0],
    [1, 0, 1, 1],
    [0, 1, 0, 0],
  ]);
  expect([total.reductions.length, total.stores.length]).toEqual([1, 1]);
});

test("axes merge only where every access allows, and never across roles", async () => {
  const axesOf = async (tree) => (await lowered(tree)).axes.map(({ size, role }) => `${size} ${role}`);
  expect(await axesOf(exp(input(2, 3, 4)))).toEqual(["24 kept"]);
  expect(await axesOf(add(input(2, 3, 4), input(4)))).toEqual(["6 kept", "4 kept"]);
  expect(await axesOf(sum(input(2, 3, 4), [1, 2]))).toEqual(["2 kept", "12 reduced"]);
  expect(await axesOf(sum(cumsum(input(2, 3, 4), 2), [1, 2]))).toEqual(["2 kept", "3 reduced", "4 scanned"]);
});

test("a reverse scan starts from the end of its axis", async () => {
  const sweep = await lowered(cumsum(input(3, 4), 1, { reverse: true }));
  expect(layoutOf(sweep, ({ kind }) => kind === "input")).toEqual([3, [4, -1]]);
});

test("an operand of each row's result stands still along the row", async () => {
  const sweep = await lowered(mul(sum(input(2, 3, 4), 1), ops.transpose(input(4, 2), 0, 1)));
  expect(layoutOf(sweep, ({ kind, operand }) => kind === "input" && operand === 1)).toEqual([0, [1, 0, 2]]);
  expect(layoutOf(sweep, ({ kind }) => kind === "output")).toEqual([0, [4, 0, 1]]);
});

test("a shift reads memory elsewhere, and delays what the kernel computes", async () => {
  const read = await lowered(shift(input(5, 4), 0, 2));
  expect(read.stages[0].scans).toEqual([]);
  expect(layoutOf(read, (access) => access.kind === "input")).toEqual([-8, [4, 1]]);

  const delayed = await lowered(shift(exp(input(5, 4)), 0, 2));
  const [{ span }] = delayed.stages[0].scans;
  expect([span.kind, layoutOf(delayed, ({ key }) => key === span.length.key)]).toEqual([
    "delay",
    [2, [0, 0]],
  ]);
});
