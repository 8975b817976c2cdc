// Here any scan down a narrow table is chained, however short it is or cheap its combiner.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { chainOf } from "../src/tiling/chain.js";
import { diceFor, drawView, firstDifference, GRAPHS, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/chain.js", { spy: true });
vi.mock("../src/tiling/layout.js", async (original) => ({ ...(await original()), LEAST_PIPELINED: 2 }));
vi.mock("../src/tiling/cost.js", async (original) => {
  const cost = await original();
  const isChain = ({ axes }) => axes[0].role === "scanned" && axes[1].role === "scanned";
  return { ...cost, estimate: (problem, layout) => (isChain(layout) ? 0 : cost.estimate(problem, layout)) };
});
vi.mock("../src/tiling/problem.js", async (original) => ({ ...(await original()), STREAMED_BYTES: 0 }));

const { add, cast, cummax, cumsum, gt, linearRecurrence, sign } = ops;
const CHAINED = {
  scans: GRAPHS.scans,
  "scans into reductions": GRAPHS["scans into reductions"],
  gathers: GRAPHS.gathers,
  "a recurrence that forgets nothing": ({ x, y }) => linearRecurrence(sign(add(y, 0.5)), x, 1),
  "scans that start afresh": ({ x, y }) => cumsum(x, 1, { starts: gt(add(x, y), 12) }),
  "a narrow output": ({ x, y }) => cast(cummax(add(x, y), 1).values, "int8"),
};

const SEEDS = 8;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(CPU_ENGINES)("chains on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(CHAINED))("%s", async (name) => {
    chainOf.mockClear();
    for (let seed = 0; seed < SEEDS; seed++) {
      const dice = diceFor(`${engine} ${name} ${seed}`);
      const [tables, width] = [dice.pick([1, 1, 3]), 2 + dice.below(dice.pick([4, 31]))];
      const shape = [tables, Math.ceil(2 ** (12 + 5 * dice.next()) / tables / width), width];
      const dtype = dice.pick(["float32", "float64"]);
      const x = wholeNumbers(shape, seed, dtype);
      const y = drawView(
        dice,
        shape.map((size) => (dice.below(3) === 0 ? 1 : size)),
        dtype,
      );
      const tree = CHAINED[name]({ x, y, dim: 1, dims: dice.pick([[], [2], [0, 2]]), reverse: false });
      const wanted = await expected.evaluate(tree);
      for (const result of [tree, await executor.evaluate(tree, { resident: true })])
        expect(firstDifference(await executor.evaluate(result), wanted), `${dtype} ${shape}`).toBeUndefined();
    }
    const layers = chainOf.mock.results.map(({ value }) => value?.layout.extents[2] ?? 0);
    expect(layers.filter((count) => count > 1).length).toBeGreaterThanOrEqual(SEEDS);
  });
});
