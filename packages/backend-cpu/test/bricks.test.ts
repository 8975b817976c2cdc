// Here small shapes count as large, and any brick that fits may be taken, however slow.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { mul, sum, transpose } from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { estimateBrick } from "../src/bricks/cost.js";
import { cpu } from "../src/index.js";
import { BRICK_GRAPHS, drawBrickJob } from "./drawn-bricks.mjs";
import { diceFor, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/problem.js", async (original) => ({
  ...(await original()),
  UNROLLED_ELEMENTS: 1 << 12,
  STREAMED_BYTES: 0,
}));
vi.mock("../src/bricks/cost.js", () => ({
  estimateBrick: vi.fn(
    (_, { axes, extents }) => -diceFor(`${axes.map(({ size }) => size)} ${extents}`).next(),
  ),
}));

const SEEDS = 10;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(CPU_ENGINES)("bricks on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(BRICK_GRAPHS))("%s", async (name) => {
    estimateBrick.mockClear();
    for (let seed = 0; seed < SEEDS; seed++) {
      const { tree, description } = drawBrickJob(name, `${engine} ${seed}`);
      const wanted = await expected.evaluate(tree);
      // Resident results are streamed, and new arrays are not.
      for (const result of [tree, await executor.evaluate(tree, { resident: true })])
        expect(firstDifference(await executor.evaluate(result), wanted), description).toBeUndefined();
    }
    expect(estimateBrick).toHaveBeenCalled();
  });

  test("bricks that are drawn back to a cache line still cover every position", async () => {
    const dice = diceFor(`aligned ${engine}`);
    for (let job = 0; job < 24; job++) {
      const offered = [];
      estimateBrick.mockImplementation((_, brick) => {
        if (brick.alignment) offered.push(brick);
        return brick.alignment ? -dice.next() : Number.POSITIVE_INFINITY;
      });
      const [outer, length, width] = [2 + dice.below(16), 1025 + 2 * dice.below(99), dice.pick([2, 3, 5, 6])];
      const dtype = dice.pick(["float32", "float64"]);
      const tree = dice.below(2)
        ? mul(wholeNumbers([outer, length, width], job, dtype), wholeNumbers([length, 1], 1, dtype))
        : mul(transpose(wholeNumbers([outer, width, length], job, dtype), 1, 2), 2);
      const got = await executor.evaluate(await executor.evaluate(tree, { resident: true }));
      const description = `${dtype} ${tree.shape}`;
      expect(firstDifference(got, await expected.evaluate(tree)), description).toBeUndefined();

      expect(offered, description).not.toEqual([]);
      const [{ period, inverse }, stepBytes] = [offered[0].alignment, width * got.data.BYTES_PER_ELEMENT];
      expect([(period * stepBytes) % 64, (inverse * stepBytes) % 64], description).toEqual([0, 64 / period]);
    }
    estimateBrick.mockReset();
  });

  test("one kernel serves other numbers, and other lengths of the long axis", async () => {
    estimateBrick.mockImplementation((_, { extents }) => -1 / extents.reduce((a, b) => a * b));
    const sources = new Set();
    for (const [length, factor] of [
      [2001, 2],
      [3002, -3],
    ]) {
      const tree = sum(mul(wholeNumbers([3, length, 2], length), factor), 0);
      expect(firstDifference(await executor.evaluate(tree), await expected.evaluate(tree))).toBeUndefined();
      sources.add(executor.explain(tree).kernels[0].source);
    }
    expect(sources.size).toBe(1);
    estimateBrick.mockReset();
  });
});
