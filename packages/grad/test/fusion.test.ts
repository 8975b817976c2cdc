// A backward pass reads the same rows as its forward pass, and so belongs in that kernel.
import { tensor } from "@opfuse/core";
import * as ops from "@opfuse/ops";
import { expect, test } from "vitest";
import { Dice } from "../../conformance/src/random/dice.ts";
import { ENGINES } from "../../ops/test/engines.ts";
import { grad } from "../src/index.ts";
import { expectClose } from "./support.ts";

const { add, amax, cumsum, div, gather, logSoftmax, logsumexp, mean, mul, sub, sum, tanh } = ops;
const KEEP = { keepDims: true };
const executor = ENGINES["cpu:wasm"];

const LOSSES = {
  "cross-entropy from logSoftmax": (x, dim, { labels }) => mean(gather(logSoftmax(x, dim), dim, labels)),
  "cross-entropy from logsumexp": (x, dim, { labels }) =>
    mean(sub(logsumexp(x, dim, KEEP), gather(x, dim, labels))),
  "cross-entropy with probabilities": (x, dim, { weights }) =>
    mean(sum(mul(weights, logSoftmax(x, dim)), dim)),
  "a projection of layerNorm": (x, dim, { weights }) =>
    mean(tanh(sum(mul(weights, ops.layerNorm(x, dim)), dim))),
};

const LAYERS = [
  ...[ops.softmax, logSoftmax, ops.layerNorm, ops.rmsNorm, cumsum].map((op) => (x, dim) => op(x, dim)),
  (x, dim) => cumsum(tanh(x), dim, { reverse: true }),
  (x, dim) => sub(x, ops.cummax(ops.exp(x), dim).values),
  (x, dim) => div(x, add(ops.std(x, dim, KEEP), 1)),
  (x, dim) => mul(x, tanh(amax(x, dim, KEEP))),
  (x, dim, { weights }) => add(ops.shift(x, dim, 1, { fill: 0 }), mul(x, weights)),
  (x, dim, { labels }) => sub(x, gather(tanh(x), dim, labels)),
];

function inputsOf(dice, shape, dim) {
  const drawn = (shape, Data, at) =>
    tensor(Data.from({ length: shape.reduce((a, b) => a * b) }, at), { shape });
  const [x, weights] = [0, 1].map(() => drawn(shape, Float64Array, () => 4 * dice.fraction() - 2));
  const labels = drawn(shape.with(dim, 1), Int32Array, () => Math.floor(dice.fraction() * shape[dim]));
  return { x, weights, labels };
}

test.each(Object.entries(LOSSES))("%s and its gradient store no matrix but that gradient", (_, loss) => {
  const inputs = inputsOf(new Dice(1), [64, 128], 1);
  const y = loss(inputs.x, 1, inputs);
  const plan = executor.explain([y, grad(y, inputs.x)]);
  expect(plan.workspaceBytes, String(plan)).toBeLessThan(inputs.x.data.byteLength / 8);
});

test("the way back through a scan is one more kernel, and a segmented sum if the scan selects", () => {
  const { x } = inputsOf(new Dice(1), [64, 128], 1);
  const scans = [ops.cummax(x, 1).values, ops.forwardFill(x, 1), ops.cumprod(x, 1)];
  const plans = scans.map((scanned) => executor.explain(grad(sum(tanh(scanned)), x)).kernels);
  expect(plans.map((kernels) => [kernels.length, kernels.at(-1).ops.includes("adjointSegmented")])).toEqual([
    [2, true],
    [2, true],
    [2, false],
  ]);
});

test("drawn layers over rows have the reference's gradients", async () => {
  const dice = new Dice(19);
  for (let run = 0; run < 24; run++) {
    const shape = Array.from({ length: dice.pick([2, 2, 3]) }, () => dice.pick([3, 17, 17, 20]));
    const axis = dice.pick([...shape.keys()]);
    const inputs = inputsOf(dice, shape, axis);
    let x = inputs.x;
    for (let depth = dice.pick([0, 1, 2]); depth > 0; depth--) x = dice.pick(LAYERS)(x, axis, inputs);
    const y = dice.pick(Object.values(LOSSES))(x, axis, inputs);
    const graph = [y, ...grad(y, [inputs.x, inputs.weights])];
    const [found, expected] = await Promise.all(
      [executor, ENGINES.reference].map((each) => each.evaluate(graph)),
    );
    for (const [at, { data }] of found.entries()) expectClose([...data], [...expected[at].data], 1e-10);
  }
});
