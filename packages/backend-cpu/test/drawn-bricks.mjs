// Shapes with several very short axes, against the reference. As in drawn-layouts.mjs, every grouping gives the same bits.
import assert from "node:assert/strict";
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { diceFor, drawDType, drawView, firstDifference, GRAPHS, wholeNumbers } from "./drawn-layouts.mjs";

const { add, amax, argmax, cast, cumsum, flip, mul, sub, sum, transpose } = ops;

export const BRICK_GRAPHS = {
  "maps of two widths": ({ x, y }) => [add(mul(x, y), 1), cast(sub(x, y), "int64")],
  "maps with a rare branch": ({ x, y }) => ops.xlogy(mul(x, 0), ops.abs(y)),
  "rows that are read back": ({ x, y, dims }) => mul(sub(x, amax(add(x, y), dims, { keepDims: true })), 3),
  "results with an operand of their own": ({ x, y, dim }) => {
    const totals = sum(mul(x, y), dim);
    return sub(totals, wholeNumbers(totals.shape, 5, totals.dtype === "int64" ? "int32" : totals.dtype));
  },
  ...Object.fromEntries(
    [
      "reductions",
      "reductions over several axes",
      "scans",
      "scans into reductions",
      "stages",
      "narrow maps",
      "narrow reductions",
      "narrow scans",
    ].map((name) => [name, GRAPHS[name]]),
  ),
};

/** One or two long axes among short ones, which alone are folded. */
export function drawBrickJob(name, seed) {
  const dice = diceFor(name + seed);
  const shape = Array.from({ length: 1 + dice.below(3) }, () => 2 + dice.below(dice.pick([3, 3, 6, 18])));
  const room = 2 ** 13 / shape.reduce((a, b) => a * b);
  const longs = dice.below(3) === 0 ? [20, room / 20] : [room];
  const isShort = shape.map(() => true);
  for (const size of longs) {
    const at = dice.below(shape.length + 1);
    shape.splice(at, 0, Math.ceil(size) + 1 + dice.below(9));
    isShort.splice(at, 0, false);
  }
  const shorts = [...shape.keys()].filter((axis) => isShort[axis]);
  const dim = dice.pick(shorts);
  const dims = shorts.filter((axis) => axis === dim || dice.below(3) === 0);
  const settings = { dim, dims, reverse: dice.below(3) === 0 };
  const dtype = drawDType(dice, name, ["float32", "float32", "float64", "int32"]);
  const broadcast = shape.map((size) => (dice.below(3) === 0 ? 1 : size));
  const [x, y] = [shape, broadcast].map((each) => drawView(dice, each, dtype));
  return {
    tree: BRICK_GRAPHS[name]({ x, y, ...settings }),
    description: JSON.stringify({ seed, shape, broadcast, dtype, ...settings }),
  };
}

/** Large enough for bricks to be chosen. No long axis is a whole number of them. */
const LARGE_JOBS = [
  () => sum(mul(wholeNumbers([10_103, 4, 13, 2], 1), wholeNumbers([13, 1], 2)), 1),
  () => mul(transpose(flip(wholeNumbers([2, 87_383, 3, 2], 3, "float64"), 1), 0, 2), 2),
  () => argmax(cumsum(mul(wholeNumbers([52_433, 2, 5, 2], 4), wholeNumbers([52_433, 1, 5, 1], 5)), 1), 1),
  () =>
    transpose(ops.maximum(wholeNumbers([2, 87_383, 3, 2], 6, "int8"), wholeNumbers([3, 1], 7, "int8")), 0, 2),
];

/** Gives how many jobs it checked. Only a tiled kernel has a procedure that seeks a tile. */
export async function checkBricks(executor) {
  const expected = await createExecutor({ backend: reference() });
  const isTiled = (tree) => executor.explain(tree).kernels.some(({ source }) => source.includes("seek"));
  assert(isTiled(mul(wholeNumbers([5], 1), 2)));
  for (const [index, job] of LARGE_JOBS.entries()) {
    const tree = job();
    assert(!isTiled(tree), `job ${index} is tiled`);
    const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
    assert(!difference, `job ${index}: ${difference}`);
  }
  await expected.dispose();
  return LARGE_JOBS.length;
}
