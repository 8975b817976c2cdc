// Large shapes, chosen so that each way of cutting a sweep into tasks is taken, against the reference.

import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";

const { add, argmax, cummax, cumsum, equal, flip, gather, mul, sub, sum, transpose } = ops;

/** Small whole numbers on a drifting base: sums are exact in any order, and maxima move and tie. */
function wholeNumbers(shape, seed) {
  let state = seed;
  const data = Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 28) - 8 + (state % 4096 === 0 ? index >> 12 : 0);
  });
  return tensor(data, { shape });
}

const LAYOUTS = [
  ["many rows, ragged", [301, 259], 1],
  ["rows of several runs", [9, 5003], 1],
  ["long rows, cut with carries", [8, 140_001], 1],
  ["one long row, pipelined", [1, 150_013], 1],
  ["three long rows, pipelined", [3, 131_077], 1],
  ["skinny rows", [20_011, 3], 1],
  ["a leading axis", [1100, 291], 0],
  ["a leading axis over wide rows", [5, 9001], 0],
  ["a leading axis over skinny rows", [140_003, 2], 0],
  ["a middle axis", [7, 90, 67], 1],
];

const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

function graphs(shape, dim) {
  const [x, y] = [wholeNumbers(shape, 1), wholeNumbers(shape, 2)];
  const level = cumsum(x, dim);
  const peaks = cummax(level, dim);
  const backwards = cummax(flip(y, dim), dim, { reverse: true });
  return [
    { peak: peaks.indices, fall: argmax(sub(peaks.values, level), dim), total: sum(y, dim) },
    { at: backwards.indices, total: sum(mul(backwards.values, x)) },
    gather(y, dim, cummax(x, dim).indices),
    add(transpose(x, 0, 1), transpose(sum(y, dim, { keepDims: true }), 0, 1)),
  ];
}

function firstDifference(got, wanted) {
  if (!("data" in wanted))
    return Object.keys(wanted)
      .map((key) => firstDifference(got[key], wanted[key]))
      .find(Boolean);
  const [a, b] = [got.data, wanted.data];
  const at = b.findIndex((value, index) => !Object.is(value, a[index]));
  return at < 0 ? undefined : `element ${at} is ${a[at]}, not ${b[at]}`;
}

const answers = new Map();

describe.each(CPU_ENGINES)("cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(LAYOUTS)("%s", async (name, shape, dim) => {
    const trees = graphs(shape, dim);
    if (!answers.has(name)) answers.set(name, await expected.evaluate(trees));
    for (const [index, tree] of trees.entries()) {
      expect(
        firstDifference(await executor.evaluate(tree), answers.get(name)[index]),
        `graph ${index}`,
      ).toBeUndefined();
    }
  });

  test.each(LAYOUTS)("equal finds one difference anywhere in %s", async (_name, shape, dim) => {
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

  test("sums of 2^26 values keep a relative error under 1e-6", async () => {
    const size = 2 ** 26;
    const x = ops.full([size], 0.1);
    const exact = size * Math.fround(0.1);
    const [total, last] = await executor.evaluate([sum(x), ops.amax(cumsum(x, 0))]);
    expect(Math.abs(total.item() / exact - 1)).toBeLessThan(1e-6);
    expect(Math.abs(last.item() / exact - 1)).toBeLessThan(1e-6);
  });
});
