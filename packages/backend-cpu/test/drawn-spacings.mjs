// Drawn graphs on an operand whose last axis runs backwards or skips elements. Both ends of its buffer are read.
import assert from "node:assert/strict";
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import { flip, slice } from "@opfuse/ops";
import { diceFor, drawDType, drawView, firstDifference, GRAPHS, wholeNumbers } from "./drawn-layouts.mjs";

function drawSpacedJob(name, seed) {
  const dice = diceFor(`spaced ${name} ${seed}`);
  const spacing = dice.pick([-1, -1, -1, 2, 2, 3, -2, -3, 4 + dice.below(5)]);
  const width = 16 + dice.below(dice.pick([20, 300, 20_000]));
  const layers = dice.pick([1, 1, 3]);
  const shape = [layers, Math.ceil(2 ** (14 + 2 * dice.next()) / width / layers), width];
  const dtype = drawDType(dice, name, ["float32", "float64"]);
  const step = Math.abs(spacing);
  const stepped = slice(wholeNumbers(shape.with(2, (width - 1) * step + 1), seed, dtype), 2, { step });
  const x = spacing < 0 ? flip(stepped, 2) : stepped;
  const broadcast = shape.map((size) => dice.pick([1, size]));
  const dim = dice.pick([1, 2]);
  const settings = { dim, dims: dice.pick([[dim], [0, dim]]), reverse: dice.below(3) === 0, span: 5 };
  return {
    tree: GRAPHS[name]({ x, y: drawView(dice, broadcast, dtype), ...settings }),
    description: JSON.stringify({ seed, shape, spacing, broadcast, dtype, ...settings }),
  };
}

/** Gives how many jobs it checked. */
export async function checkSpacings(executor, seeds, names = Object.keys(GRAPHS)) {
  const expected = await createExecutor({ backend: reference() });
  for (const name of names) {
    for (const seed of seeds) {
      const { tree, description } = drawSpacedJob(name, seed);
      const difference = firstDifference(await executor.evaluate(tree), await expected.evaluate(tree));
      assert(!difference, `${name}, ${description}: ${difference}`);
    }
  }
  await expected.dispose();
  return names.length * seeds.length;
}
