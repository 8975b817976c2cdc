// Outputs that are streamed from their staging areas while those fill. Every resident result is streamed.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { cast, cummax, cumsum, shift, sub } from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { cpu } from "../src/index.js";
import { drainedOutputs } from "../src/tiling/drains.js";
import { diceFor, firstDifference, slowly, wholeNumbers } from "./drawn-layouts.mjs";
import { setsHere } from "./jit/support.js";

vi.mock("../src/tiling/drains.js", { spy: true });
vi.mock("../src/tiling/problem.js", async (original) => ({ ...(await original()), STREAMED_BYTES: 0 }));

const GRAPHS = {
  "a sum": (x, dim) => cumsum(x, dim),
  "sums both ways": (x, dim) => [cumsum(x, dim), cumsum(x, dim, { reverse: true })],
  "outputs of three widths": (x, dim) => ({
    ...cummax(x, dim, { indexDtype: "int64" }),
    narrow: cast(x, "int8"),
  }),
  "a difference": (x, dim) => sub(x, shift(x, dim, 1)),
};

const SEEDS = 8;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(await setsHere())("with %s", async (instructionSet) => {
  const executor = await createExecutor({ backend: cpu({ instructionSet, threads: 3 }) });
  afterAll(() => executor.dispose());

  async function expectRight(trees) {
    drainedOutputs.mockClear();
    for (const [at, tree] of trees.entries()) {
      const streamed = await executor.evaluate(await executor.evaluate(tree, { resident: true }));
      expect(firstDifference(streamed, await expected.evaluate(tree)), `graph ${at}`).toBeUndefined();
    }
    expect(drainedOutputs.mock.results.some(({ value }) => value.length > 0)).toBe(true);
  }

  test.each(Object.keys(GRAPHS))("%s", (name) =>
    expectRight(
      Array.from({ length: SEEDS }, (_, seed) => {
        const dice = diceFor(`${name} ${seed}`);
        const [layers, width] = [dice.pick([1, 3]), 1 + 2 * Math.round(2 ** (1 + 10 * dice.next()))];
        const shape = [layers, 2 + Math.ceil(40_000 / layers / width), width];
        return GRAPHS[name](wholeNumbers(shape, seed, dice.pick(["float32", "float64"])), 1 + (seed % 2));
      }),
    ),
  );

  test("a skewed loop", () => expectRight([slowly(cumsum(wholeNumbers([263, 2001], 1, "float64"), 1))]));
});
