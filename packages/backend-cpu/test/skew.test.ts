// Here every loop that can be is skewed, however short.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { legsOf } from "../src/schedule/legs.js";
import { diceFor, drawJob, firstDifference, slowly } from "./drawn-layouts.mjs";

vi.mock("../src/schedule/legs.js", { spy: true });
vi.mock("../src/tiling/problem.js", async (original) => {
  const problems = await original();
  const skews = (problem, layout) => problem.work.spans.length === 0 && !problems.unrolls(problem, layout);
  return { ...problems, skews };
});

const { add, amax, argmax, cummax, cumsum, exp, gather, mul, sub, sum } = ops;
const KEEP = { keepDims: true };
const wide = (x) => ops.cast(x, "float64");

const GRAPHS = {
  maps: ({ x, y }) => [slowly(slowly(mul(x, y))), ops.lt(slowly(y), x), add(x, 1)],
  reductions: ({ x, y, dim }) => [sum(slowly(mul(x, y)), dim), argmax(slowly(x), dim)],
  "reductions over several axes": ({ x, y, dims }) => amax(slowly(add(x, y)), dims),
  scans({ x, y, dim, reverse }) {
    const level = cumsum(slowly(wide(add(x, y))), dim, { reverse });
    const peaks = cummax(slowly(level), dim, { reverse });
    return [slowly(sub(peaks.values, level)), peaks.indices];
  },
  gathers: ({ x, y, dim }) => slowly(gather(x, dim, cummax(slowly(add(x, y)), dim).indices)),
  stages({ x, y, dim }) {
    const element = slowly(wide(add(x, y)));
    const below = slowly(sub(element, amax(element, dim, KEEP)));
    return slowly(sub(below, sum(below, dim, KEEP)));
  },
  positions: ({ x, dim }) => add(slowly(ops.shift(x, dim, 1, { fill: 2 })), ops.rand(x.shape, { seed: 1 })),
};

const SEEDS = 2;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());
beforeEach(() => void legsOf.mockClear());
const mostLegs = () => Math.max(...legsOf.mock.results.map(({ value }) => value.length));

describe.each(CPU_ENGINES)("skewed loops on cpu:%s", async (engine) => {
  const backend = cpu({ engine, threads: 3 });
  const [executor, unfused] = [
    await createExecutor({ backend }),
    await createExecutor({ backend, fuse: false }),
  ];
  afterAll(() => Promise.all([executor.dispose(), unfused.dispose()]));

  test.each(Object.keys(GRAPHS))("%s", async (name) => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const { tree, description } = drawJob(name, `${engine} ${seed}`, GRAPHS[name]);
      const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
      expect(difference, description).toBeUndefined();
    }
    expect(mostLegs()).toBeGreaterThan(2);
  });

  test.each(["float32", "float64"])(
    "rare branches in %s give the bits of one op at a time",
    async (dtype) => {
      const dice = diceFor(dtype);
      const odd = [0, -0, 1e-42, 95, -100, 800, -800, Infinity, -Infinity, Number.NaN];
      const values = Array.from({ length: 5003 }, () =>
        dice.below(40) ? 8 * dice.next() - 4 : dice.pick(odd),
      );
      const x = tensor(values, { dtype });
      const tree = ops.xlogy(exp(ops.tanh(x)), ops.log1p(exp(x)));
      const fused = await executor.evaluate(tree);
      expect(mostLegs()).toBeGreaterThan(1);
      expect(firstDifference(fused, await unfused.evaluate(tree))).toBeUndefined();
    },
  );
});
