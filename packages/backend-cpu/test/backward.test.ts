// Narrow tables that are met from the last row to the first. Every resident result is streamed.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { goesBackward } from "../src/tiling/backward.js";
import { diceFor, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/backward.js", { spy: true });
vi.mock("../src/tiling/problem.js", async (original) => ({ ...(await original()), STREAMED_BYTES: 0 }));

const { add, cast, cummax, cumsum, flip, mul, sum } = ops;
const REVERSE = { reverse: true };

const GRAPHS = {
  "a sum": (x) => cumsum(x, 1, REVERSE),
  "values and indices": (x) => cummax(cumsum(x, 1, REVERSE), 1, REVERSE),
  "a narrow output": (x) => cast(cummax(x, 1, REVERSE).values, "int8"),
  "a narrow input": (x) => cummax(wholeNumbers(x.shape, 1, "int16"), 1, REVERSE).values,
  "a recurrence": (x) => ops.linearRecurrence(ops.sign(x), x, 1, REVERSE),
  "a scan into a reduction": (x) => sum(mul(cummax(x, 1, REVERSE).values, x), 1),
  "operands that go both ways": (x) => cumsum(add(flip(x, 1), mul(x, 2)), 1, REVERSE),
};

const SEEDS = 8;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());

  test.each(Object.keys(GRAPHS))("%s", async (name) => {
    goesBackward.mockClear();
    for (let seed = 0; seed < SEEDS; seed++) {
      const dice = diceFor(`${engine} ${name} ${seed}`);
      const [tables, width] = [dice.pick([1, 1, 3]), 2 + (seed % 2 ? dice.below(40) : seed / 2)];
      const rows = Math.ceil(2 ** (15 + 2.5 * dice.next()) / tables / width);
      const x = wholeNumbers([tables, rows, width], seed, dice.pick(["float32", "float64"]));
      const tree = GRAPHS[name](x);
      const wanted = await expected.evaluate(tree);
      for (const result of [tree, await executor.evaluate(tree, { resident: true })])
        expect(
          firstDifference(await executor.evaluate(result), wanted),
          `${x.dtype} ${x.shape}`,
        ).toBeUndefined();
    }
    expect(goesBackward).toHaveReturnedWith(true);
  });
});
