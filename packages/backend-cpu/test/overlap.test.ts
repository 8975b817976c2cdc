// Here vectors overlap wherever they can, in rows of any length, and every resident result is streamed.
import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { cpu } from "../src/index.js";
import { overlap } from "../src/schedule/overlap.js";
import { diceFor, drawView, firstDifference, wholeNumbers } from "./drawn-layouts.mjs";

vi.mock("../src/schedule/overlap.js", { spy: true });
vi.mock("../src/tiling/problem.js", async (original) => ({
  ...(await original()),
  OVERLAPPED: { leastElements: 0, leastRowBytes: 0 },
  STREAMED_BYTES: 0,
}));

const { add, amax, cast, cummax, flip, gather, mul, sub, sum } = ops;
const KEEP = { keepDims: true };

const GRAPHS = {
  maps: (x, y) => add(mul(x, y), 1),
  "a wider output": (x, y) => cast(add(x, y), "float64"),
  positions: (x, y) => add(ops.shift(mul(x, y), -1, -3, { fill: 2 }), ops.shift(x, -1, 1, { fill: 5 })),
  "random numbers": (x, y) => ops.where(ops.lt(ops.rand(x.shape, { seed: 1 }), 0.5), x, y),
  gathers: (x, y) => add(gather(x, -1, cast(ops.abs(ops.sign(x)), "int32")), y),
  "a later stage": (x, y) => sub(x, amax(add(x, y), -1, KEEP)),
  "a later stage, with results": (x, y) => [sub(x, sum(mul(x, y), -1, KEEP)), ops.any(ops.lt(x, y), -1)],
  "a stage after a scan of mirrored rows"(x, y) {
    const mirrored = flip(x, -1);
    return sub(mirrored, sum(cummax(add(mirrored, y), -1).values, -1, KEEP));
  },
};

/** Rows from under a vector to over a tile. */
function drawOperands(seed) {
  const dice = diceFor(seed);
  const length = 3 + Math.round(2 ** (14.5 * dice.next()));
  const steps = 2 + dice.below(20);
  const shape = [Math.ceil(2 ** 14 / steps / length), steps, length];
  const dtype = dice.pick(["float32", "float64"]);
  const broadcast = shape.with(1 + dice.below(2), 1);
  return [shape, broadcast].map((each) => drawView(dice, each, dtype));
}

const SEEDS = 10;
const expected = await createExecutor({ backend: reference() });
afterAll(() => expected.dispose());
beforeEach(() => void overlap.mockClear());

describe.each(CPU_ENGINES)("overlapping vectors on cpu:%s", (engine) => {
  const open = () => createExecutor({ backend: cpu({ engine, threads: 3 }) });

  test.each(Object.keys(GRAPHS))("%s", async (name) => {
    await using executor = await open();
    for (let seed = 0; seed < SEEDS; seed++) {
      const [x, y] = drawOperands(`${name} ${engine} ${seed}`);
      const tree = GRAPHS[name](x, y);
      const streamed = await executor.evaluate(await executor.evaluate(tree, { resident: true }));
      const difference = firstDifference(streamed, await expected.evaluate(tree));
      expect(difference, `seed ${seed}: [${x.shape}] and [${y.shape}]`).toBeUndefined();
    }
    expect(overlap).toHaveBeenCalled();
  });

  test("cover a last flat tile of any length", async () => {
    await using executor = await open();
    // A tile has about 700 of these steps.
    for (let steps = 2750; steps < 2860; steps++) {
      const tree = mul(wholeNumbers([2, steps, 3], 1), wholeNumbers([2, 1, 3], 2));
      expect(firstDifference(await executor.evaluate(tree), await expected.evaluate(tree))).toBeUndefined();
    }
    expect(overlap).toHaveBeenCalled();
  });

  test("fill an array that starts anywhere in a line, and nothing beside it", async () => {
    await using executor = await open();
    const tree = mul(wholeNumbers([5, 3301], 1), wholeNumbers([5, 1], 2));
    const { data } = await expected.evaluate(tree);
    for (let start = 1; start <= 16; start++) {
      const [got, wanted] = [0, 1].map(() => new Float32Array(data.length + 32).fill(0.5));
      await executor.evaluate(tree, { out: got.subarray(start, start + data.length) });
      wanted.set(data, start);
      expect(firstDifference({ data: got }, { data: wanted })).toBeUndefined();
    }
    expect(overlap).toHaveBeenCalled();
  });
});
