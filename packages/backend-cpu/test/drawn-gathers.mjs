// Rows picked from drawn tables, against the reference. Every row is picked, so the last ones are too.
import assert from "node:assert/strict";
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { amax, cummax, indexSelect, mul, rollingMax, sub, sum } from "@opfuse/ops";
import { diceFor, drawView, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

export const LOOKUPS = {
  copied: (rows) => rows,
  "summed down": (rows) => sum(rows, 1),
  "multiplied along": (rows) => sum(mul(rows, rows), 2),
  "scanned backward": (rows) => cummax(rows, 2, { reverse: true }),
  "in a window": (rows) => rollingMax(rows, 1, 5, { minCount: 1 }),
  "less their maxima": (rows) => sub(rows, amax(rows, 2, { keepDims: true })),
};

/** Gives how many it checked. */
export async function checkGathers(executor, seeds, names) {
  const expected = await createExecutor({ backend: reference() });
  let checked = 0;
  for (const name of names) {
    for (let seed = 0; seed < seeds; seed++, checked++) {
      const dice = diceFor(name + seed);
      const shape = [dice.pick([1, 1, 2]), 1 + dice.below(12), 2 + dice.below(dice.pick([14, 40, 150]))];
      const dtype = dice.pick(["float32", "float64", "int16", "int8"]);
      const table = seed % 3 ? wholeNumbers(shape, seed, dtype) : drawView(dice, shape, dtype);
      const ids = Array.from({ length: Math.ceil(dice.pick([2e3, 4e4]) / shape[2]) }, () =>
        dice.below(shape[1]),
      );
      const tree = LOOKUPS[name](
        indexSelect(table, 1, tensor(ids, { dtype: dice.pick(["int32", "int64"]) })),
      );
      const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
      assert(!difference, `${name}, seed ${seed}, ${dtype} [${shape}]: ${difference}`);
    }
  }
  await expected.dispose();
  return checked;
}
