// The width of a table's bands depends on the number of threads. No bit of a result may.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { widenBands } from "../src/tiling/bands.js";
import { diceFor, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/tiling/bands.js", { spy: true });

const { amin, cummax, cumsum, ewmMean, mul, rollingStd, rollingSum, sub, sum } = ops;

const GRAPHS = {
  "a scan": (x) => cumsum(x, -2),
  "a reverse scan with gaps": (x) => cumsum(x, -2, { reverse: true, skipNaN: true }),
  "a sum of a scan": (x) => sum(mul(cumsum(x, -2), x), -2),
  "a weighted mean": (x) => ewmMean(x, -2, { span: 9 }),
  "a window": (x) => rollingStd(x, -2, 21),
  "a scan of a window": (x) => cumsum(rollingSum(x, -2, 7, { minCount: 1 }), -2),
};

/** The first is tall enough for its windows to be cut into segments. */
function drawShapes(dice) {
  const columns = [130 + dice.below(200), 300 + dice.below(700)].map((count) => count | 1);
  return [
    [Math.ceil(2 ** 21 / columns[0]), columns[0]],
    [2, Math.ceil(2 ** 19 / columns[1]), columns[1]],
  ];
}

const widths = () => widenBands.mock.results.map(({ value }) => value.extents[0]);

describe.each(CPU_ENGINES)("cpu:%s", async (engine) => {
  const executors = await Promise.all(
    [8, 2, 1].map((threads) => createExecutor({ backend: cpu({ engine, threads }) })),
  );
  afterAll(() => Promise.all(executors.map((executor) => executor.dispose())));

  test.each(Object.keys(GRAPHS))("gives the same bits for %s in bands of any width", async (name) => {
    const dice = diceFor(name);
    let differing = 0;
    for (const shape of drawShapes(dice)) {
      const data = new Float64Array(shape.reduce((a, b) => a * b)).map(() => dice.next() - 0.5);
      const tree = GRAPHS[name](tensor(data, { shape }));
      widenBands.mockClear();
      const first = await executors[0].evaluate(tree);
      for (const executor of executors.slice(1))
        expect(firstDifference(await executor.evaluate(tree), first), `[${shape}]`).toBeUndefined();
      differing += Number(new Set(widths()).size > 1);
    }
    expect(differing).toBeGreaterThan(0);
  });

  test("agrees with the reference in one wide band", async () => {
    await using expected = await createExecutor({ backend: reference() });
    const x = wholeNumbers([2101, 501], 1);
    const tree = amin(sub(x, cummax(x, 0).values), 0);
    widenBands.mockClear();
    expect(firstDifference(await executors[2].evaluate(tree), await expected.evaluate(tree))).toBeUndefined();
    expect(widths()).toEqual([501]);
  });
});
