// A large concat of short rows, against a plain loop. Every resident result is streamed.
import { createExecutor } from "@opfuse/executor";
import { concat, mul, pad, stack } from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { diceFor, drawView, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/problem.js", async (original) => ({ ...(await original()), STREAMED_BYTES: 0 }));

const ELEMENTS = 2 ** 18;

function sideBySide(parts, rows) {
  const data = [];
  for (let row = 0; row < rows; row++)
    for (const { data: part } of parts) {
      const width = part.length / rows;
      for (let column = 0; column < width; column++) data.push(part[row * width + column]);
    }
  return { data };
}

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: cpu({ engine, threads: 3 }) });
  afterAll(() => executor.dispose());
  const opsOfLast = (result) => executor.explain(result).kernels.at(-1).ops;

  async function expectJoined(result, parts, rows) {
    expect(opsOfLast(result)).toEqual(["concat"]);
    const wanted = sideBySide(await executor.evaluate(parts), rows);
    for (const each of [result, await executor.evaluate(result, { resident: true })])
      expect(firstDifference(await executor.evaluate(each), wanted)).toBeUndefined();
  }

  test.each([0, 1, 2, 3, 4, 5])("drawn parts in any layout, seed %d", async (seed) => {
    const dice = diceFor(`${engine} ${seed}`);
    const widths = Array.from({ length: 2 + dice.below(5) }, () => 1 + dice.below(dice.pick([3, 15])));
    const [outer, inner] = [1 + dice.below(3), 1 + (seed % 2)];
    const middle = Math.ceil(ELEMENTS / widths.reduce((a, b) => a + b) / outer / inner) + dice.below(9);
    const dtype = dice.pick(["float32", "float64", "int32"]);
    const parts = widths.map((width) => drawView(dice, [outer, middle, width, inner], dtype));
    await expectJoined(concat(parts, 2), parts, outer * middle);
  });

  test("a stack of computed columns, and of one column twice", async () => {
    const x = wholeNumbers([ELEMENTS / 2 + 3], 1);
    const columns = [x, mul(x, 2), x];
    await expectJoined(stack(columns, 1), columns, x.shape[0]);
  });

  test("a padded table", async () => {
    const x = wholeNumbers([ELEMENTS / 4 + 1, 3], 2, "float64");
    const border = { data: new Float64Array(x.shape[0]).fill(7) };
    const padded = await executor.evaluate(pad(x, 1, { before: 1, after: 1, value: 7 }));
    const wanted = sideBySide([border, await executor.evaluate(x), border], x.shape[0]);
    expect(firstDifference(padded, wanted)).toBeUndefined();
  });

  test("few, long or narrow rows, and rows of whole cache lines, are written by their own kernels", () => {
    const tables = [
      wholeNumbers([99, 2], 4),
      wholeNumbers([ELEMENTS / 512, 511], 3),
      wholeNumbers([ELEMENTS / 16, 16], 6),
      wholeNumbers([ELEMENTS, 1], 5, "int8"),
    ];
    for (const table of tables) expect(opsOfLast(concat([mul(table, 2), mul(table, 3)], 1))).toContain("mul");
  });
});
