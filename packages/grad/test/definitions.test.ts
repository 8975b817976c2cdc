// Users' ops and folds, against differences of the same sums written as plain loops.
import { tensor } from "@opfuse/core";
import {
  add,
  defineOp,
  defineReduction,
  defineScan,
  detach,
  div,
  erf,
  exp,
  mul,
  rolling,
  round,
  sub,
  sum,
} from "@opfuse/ops";
import { expect, test } from "vitest";
import { ENGINES } from "../../ops/test/engines.ts";
import { grad } from "../src/index.ts";
import { differences, expectClose, float64, valuesOf } from "./support.ts";

const AT = [0.5, -1.25, 0.75, 2, -0.5, 1.5, 0.25];
const WEIGHTS = [1, -2, 0.5, 3, 0, 1.5, -1];
const IDS = [1, 0, 1, 1, 0, 1, 0];
const by = { ids: tensor(IDS, { dtype: "int32" }), count: 2 };

async function expectGradient(graph, loop) {
  const x = float64(AT);
  const y = graph(x);
  const gradient = grad(sum(mul(y, float64(WEIGHTS.slice(0, y.shape[0] ?? 1)))), x);
  const expected = differences(
    (at) => loop(at).reduce((total, value, t) => total + value * WEIGHTS[t], 0),
    AT,
  );
  for (const executor of [ENGINES.reference, ENGINES["cpu:wasm"]])
    expectClose(await valuesOf(gradient, executor), expected, 1e-8);
}

const prefixes = (fold) => (at) => at.map((_, t) => fold(at.slice(0, t + 1)));
const groups = (fold) => (at) => [0, 1].map((id) => fold(at.filter((_, t) => IDS[t] === id)));

test("an op goes by its body, and the built-in ops in that by their rules", async () => {
  const blend = defineOp({
    name: "blend",
    operands: ["a", "b"],
    options: { gain: [1, 3] },
    body: (a, b, { gain }) => mul(div(exp(a), b), gain),
  });
  await expectGradient(
    (x) => blend(x, mul(x, x), { gain: 3 }),
    (at) => at.map((v) => (3 * Math.exp(v)) / v ** 2),
  );
  const outer = defineOp({ name: "erf", operands: ["x"], body: (x) => mul(erf(x), 2) });
  const zero = float64(0);
  expectClose(await valuesOf(grad(outer(zero), zero)), [4 / Math.sqrt(Math.PI)]);
});

test("detach in a body gives it another gradient", async () => {
  const straightThrough = defineOp({
    name: "straightThrough",
    operands: ["x"],
    body: (x) => add(x, detach(sub(round(x), x))),
  });
  const x = float64([0.25, 1.75]);
  const y = straightThrough(x);
  expect([await valuesOf(y), await valuesOf(grad(sum(mul(y, y)), x))]).toEqual([
    [0, 2],
    [0, 4],
  ]);
});

test("a scan whose parts all feed on each other", async () => {
  const rotation = defineScan({
    name: "rotation",
    identity: [1, 0],
    lift: (x) => [0.5, x],
    combine: ([a, b], [c, d]) => [sub(mul(a, c), mul(b, d)), add(mul(a, d), mul(b, c))],
    finish: ([real, imaginary]) => ({ real, imaginary }),
  });
  const product = (values) => values.reduce(([a, b], d) => [a / 2 - b * d, a * d + b / 2], [1, 0]);
  const both = ({ real, imaginary }) => add(real, mul(imaginary, 2));
  const ofPair = ([real, imaginary]) => real + 2 * imaginary;
  await expectGradient(
    (x) => both(rotation(x, 0)),
    prefixes((values) => ofPair(product(values))),
  );
  await expectGradient(
    (x) => rotation(x, 0, { reverse: true }).imaginary,
    (at) => at.map((_, t) => product(at.slice(t))[1]),
  );
});

test("a reduction that is neither commutative nor a plain sum, whole, by groups and in windows", async () => {
  const discounted = defineReduction({
    name: "discounted",
    identity: [0, 1],
    lift: (x) => [mul(x, x), 0.5],
    combine: ([a, decayA], [b, decayB]) => [add(a, mul(decayA, b)), mul(decayA, decayB)],
  });
  const fold = (values) => values.reduce((total, value, t) => total + value ** 2 / 2 ** t, 0);
  await expectGradient(
    (x) => discounted(x, 0),
    (at) => [fold(at)],
  );
  await expectGradient((x) => discounted(x, 0, { by }), groups(fold));
  await expectGradient(
    (x) => rolling(discounted)(x, 0, 3, { minCount: 1 }),
    prefixes((values) => fold(values.slice(-3))),
  );
});

test("a reduction of sums that reads positions and its count", async () => {
  const centroid = defineReduction({
    name: "centroid",
    commutative: true,
    identity: [0, 0],
    lift: (x, { position }) => [mul(exp(x), position), exp(x)],
    combine: (a, b) => a.map((part, index) => add(part, b[index])),
    finish: ([moment, mass], { count }) => div(moment, mul(mass, count)),
  });
  const fold = (at, keeps) => {
    const kept = [...at.keys()].filter(keeps);
    const total = (term) => kept.reduce((so, t) => so + term(t) * Math.exp(at[t]), 0);
    return total((t) => t) / total(() => kept.length);
  };
  await expectGradient(
    (x) => centroid(x),
    (at) => [fold(at, () => true)],
  );
  await expectGradient(
    (x) => centroid(x, 0, { by }),
    (at) => [0, 1].map((id) => fold(at, (t) => IDS[t] === id)),
  );
  await expectGradient(
    (x) => rolling(centroid)(x, 0, 3, { minCount: 1 }),
    (at) => at.map((_, end) => fold(at, (t) => t <= end && t > end - 3)),
  );
});
