// Drawn shapes, strides and graphs against the reference. The values are small whole numbers, so that every grouping
// of a sum gives the same bits, and any difference is a fault of the schedule.
import assert from "node:assert/strict";
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";

const { add, amax, amin, argmax, cummax, cumsum, flip, gather, mul, permute, shift, slice, sub, sum } = ops;
const { rollingMax, rollingSum } = ops;

export function diceFor(text) {
  let state = [...text].reduce(
    (hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619),
    2166136261,
  );
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
  const below = (count) => Math.floor(next() * count);
  return { next, below, pick: (list) => list[below(list.length)] };
}

const WITHIN = {
  bool: (value) => value > 4,
  uint8: (value) => value & 0xff,
  uint16: (value) => value & 0xffff,
};

/** Small whole numbers on a drifting base: sums are exact in any order, and maxima move and tie. */
export function wholeNumbers(shape, seed, dtype = "float32") {
  let state = seed;
  const data = Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 28) - 8 + (state % 4096 === 0 ? (index >> 12) % 32 : 0);
  });
  return ops.reshape(tensor(data.map(WITHIN[dtype] ?? Number), { dtype }), shape);
}

export function firstDifference(got, wanted) {
  if (!("data" in wanted))
    return Object.keys(wanted)
      .map((key) => firstDifference(got[key], wanted[key]))
      .find(Boolean);
  const [a, b] = [got.data, wanted.data];
  const at = b.findIndex((value, index) => !Object.is(value, a[index]));
  return at < 0 ? undefined : `element ${at} of [${wanted.shape}] is ${a[at]}, not ${b[at]}`;
}

/** Gives a whole number back, by a long chain of exact steps. Its first value and a mask are also needed at its end. */
export function slowly(x) {
  const start = add(x, 1);
  const isLow = ops.lt(start, 0);
  let value = ops.abs(start);
  for (let round = 0; round < 4; round++) value = ops.div(sub(mul(add(value, 1), 2), 2), 2);
  return sub(sub(mul(ops.where(isLow, ops.neg(value), value), 2), start), 1);
}

const KEEP = { keepDims: true };
const wide = (x) => ops.cast(x, "float64");

/** `x` has the whole shape, and `y` may be broadcast. `span` is a window's length, or a shift. */
export const GRAPHS = {
  maps: ({ x, y }) => [add(mul(x, y), 1), ops.lt(x, y)],
  reductions: ({ x, y, dim }) => [sum(mul(x, y), dim), argmax(x, dim)],
  "reductions over several axes": ({ x, y, dims }) => amax(add(x, y), dims),
  scans: ({ x, y, dim, reverse }) => cummax(cumsum(wide(add(x, y)), dim, { reverse }), dim, { reverse }),
  "scans into reductions": ({ x, y, dim, dims }) =>
    sum(wide(sub(cummax(x, dim).values, y)), [...new Set([dim, ...dims])]),
  gathers: ({ x, y, dim }) => gather(x, dim, cummax(add(x, y), dim).indices),
  stages: ({ x, y, dim }) => {
    const level = cumsum(wide(sub(amax(x, dim, KEEP), y)), dim);
    const below = sub(cummax(x, dim).values, amin(x, dim, KEEP));
    return [sub(below, mul(sum(below, dim, KEEP), 2)), add(level, x)];
  },
  totals: ({ x, y, dim }) => {
    const peaks = add(amax(add(x, y), dim), 1);
    return [peaks, mul(sum(wide(peaks)), 2), argmax(peaks)];
  },
  shifts: ({ x, y, dim, span }) => [
    add(shift(x, dim, span), shift(x, dim, -1)),
    shift(mul(x, y), dim, span, { fill: 3 }),
    shift(sub(mul(x, y), shift(x, 0, 1, { fill: 2 })), dim, -span),
    shift(ops.rand(x.shape, { seed: 1 }), dim, -1),
  ],
  windows: ({ x, y, dim, span }) => rollingMax(rollingSum(add(x, y), dim, span, { minCount: 1 }), dim, 3),
  "windows into reductions": ({ x, y, dim, span }) =>
    sum(wide(mul(shift(rollingMax(x, dim, span, { minCount: 1 }), dim, 2, { fill: 0 }), y)), dim),
  "windows and scans": ({ x, dim, span }) =>
    cummax(rollingSum(cummax(x, dim).values, dim, span, { minCount: 1 }), dim),
  "narrow maps": ({ x, y }) => [ops.maximum(x, y), ops.lt(x, y), sub(wide(x), wide(y))],
  "narrow reductions": ({ x, y, dims }) => [amax(ops.minimum(x, y), dims), sum(wide(x), dims)],
  "narrow scans": ({ x, y, dim, reverse }) => {
    const total = cumsum(wide(x), dim, { reverse, starts: ops.cast(y, "bool") });
    return [cummax(x, dim, { reverse }).values, ops.lt(total, 3)];
  },
  "narrow windows": ({ x, y, dim, span }) => ops.lt(wide(y), rollingMax(wide(x), dim, span)),
};

const NARROW_DTYPES = ["bool", "int8", "uint8", "int16", "uint16", "float16", "bfloat16"];

export const drawDType = (dice, name, usual) => dice.pick(name.startsWith("narrow") ? NARROW_DTYPES : usual);

function drawShape(dice) {
  const weights = Array.from({ length: 1 + dice.below(4) }, () => dice.next() ** 2 + 0.02);
  const bits = dice.pick([9, 13, 15, 16, 17, 17.5]) / weights.reduce((a, b) => a + b);
  const shape = weights.map((weight) => Math.round(2 ** (weight * bits)) + dice.below(3));
  if (shape.length === 4 || dice.below(3) > 0) return shape;
  // Short last axes have layouts of their own.
  const [last, longest] = [2 + dice.below(dice.pick([7, 70])), shape.indexOf(Math.max(...shape))];
  return [...shape.with(longest, Math.ceil(shape[longest] / last)), last];
}

/** A tensor of this shape that lies in memory in some other way. */
export function drawView(dice, shape, dtype) {
  const [seed, dim] = [dice.below(1e6), dice.below(shape.length)];
  const kind = dice.pick(["dense", "dense", "dense", "permuted", "flipped", "sliced", "stepped"]);
  if (kind === "permuted") {
    const order = [...shape.keys()].map((axis) => (axis + dim) % shape.length);
    const stored = wholeNumbers(
      order.map((axis) => shape[axis]),
      seed,
      dtype,
    );
    return permute(
      stored,
      [...shape.keys()].map((axis) => order.indexOf(axis)),
    );
  }
  if (kind === "sliced")
    return slice(wholeNumbers(shape.with(dim, shape[dim] + 3), seed, dtype), dim, { start: 3 });
  if (kind === "stepped")
    return slice(wholeNumbers(shape.with(dim, 2 * shape[dim]), seed, dtype), dim, { step: 2 });
  return kind === "flipped" ? flip(wholeNumbers(shape, seed, dtype), dim) : wholeNumbers(shape, seed, dtype);
}

export function drawJob(name, seed, graph = GRAPHS[name]) {
  const dice = diceFor(name + seed);
  const drawn = drawShape(dice);
  const dim = dice.below(drawn.length);
  // Only a few long rows are cut into segments.
  const isLong = name.includes("windows") && dice.below(2) === 0;
  const shape = isLong
    ? drawn.map(() => 1 + dice.below(16 / drawn.length ** 1.3)).with(dim, 4096 + dice.below(3000))
    : drawn;
  const dtype = drawDType(dice, name, ["float32", "float32", "float64", "float64", "int16"]);
  const broadcast = shape.map((size) => (dice.below(3) === 0 ? 1 : size));
  const settings = {
    dim,
    dims: [...shape.keys()].filter((axis) => axis === dim || dice.below(2) === 0),
    reverse: dice.below(3) === 0,
    span: dice.pick([1, 2, 5, 17, 40]),
  };
  const [x, y] = [shape, broadcast].map((each) => drawView(dice, each, dtype));
  return {
    tree: graph({ x, y, ...settings }),
    description: JSON.stringify({ seed, shape, broadcast, dtype, ...settings }),
  };
}

/** Gives how many jobs it checked. */
export async function checkLayouts(executor, seeds, names = Object.keys(GRAPHS)) {
  const expected = await createExecutor({ backend: reference() });
  for (const name of names) {
    for (const seed of seeds) {
      const { tree, description } = drawJob(name, seed);
      const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
      assert(!difference, `${name}, ${description}: ${difference}`);
    }
  }
  await expected.dispose();
  return names.length * seeds.length;
}
