// Folds by groups over drawn tables of many series, against the reference.
import assert from "node:assert/strict";
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { amax, argmax, cummax, cumsum, gt, select, sum, unsqueeze } from "@opfuse/ops";
import { diceFor, drawView, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

export const FOLDS = {
  sum: (x, by) => sum(x, 1, { by }),
  amax: (x, by) => amax(x, 1, { by }),
  argmax: (x, by) => argmax(x, 1, { by }),
  "cummax, backward": (x, by) => cummax(x, 1, { by, reverse: true }),
  "cumsum, with starts that the series share": (x, by) =>
    cumsum(x, 1, { by, starts: unsqueeze(gt(select(x, 2, 0), 0), 2) }),
};

/** Rows shorter than a vector, rows that end in the middle of one, several bands, and series along the last axis. */
function drawShape(dice) {
  const width = 2 + dice.below(dice.pick([6, 14, 60, 600]));
  const length = Math.ceil(dice.pick([100, 9000, 30_000]) / width) + dice.below(9);
  return dice.pick([
    [1, length, width],
    [1, length, width],
    [2, length, width],
    [62 + width, Math.min(length, 140), 1],
  ]);
}

/** Gives how many it checked. */
export async function checkGroups(executor, seeds, names) {
  const expected = await createExecutor({ backend: reference() });
  let checked = 0;
  for (const name of names) {
    for (let seed = 0; seed < seeds; seed++, checked++) {
      const dice = diceFor(name + seed);
      const shape = drawShape(dice);
      const dtype = dice.pick(["float32", "float64", "int16", "int8"]);
      const x = seed % 3 ? wholeNumbers(shape, seed, dtype) : drawView(dice, shape, dtype);
      const count = 1 + dice.below(dice.pick([4, Math.min(shape[1], 700)]));
      const ids = tensor(Int32Array.from({ length: shape[1] }, () => dice.below(count)));
      const tree = FOLDS[name](x, { ids, count });
      const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
      assert(!difference, `${name}, seed ${seed}, ${dtype} [${shape}] in ${count} groups: ${difference}`);
    }
  }
  await expected.dispose();
  return checked;
}
