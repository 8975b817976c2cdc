import { tensor } from "@opfuse/core";
import {
  add,
  argmax,
  cast,
  cummax,
  cumsum,
  detach,
  lgamma,
  matmul,
  mean,
  mul,
  pow,
  rollingStd,
  rollingVariance,
  scatter,
  select,
  sin,
  slice,
  softmax,
  std,
  sum,
  tanh,
  variance,
} from "@opfuse/ops";
import { expect, test } from "vitest";
import { expectThrows } from "../../core/test/support.ts";
import { ENGINES } from "../../ops/test/engines.ts";
import { grad } from "../src/index.ts";
import { expectClose, float64, valuesOf } from "./support.ts";

const executor = ENGINES.reference;
const x = float64([1, 2, 4]);

test("a tree of gradients has the form of its tree, with zeros for what y does not depend on", async () => {
  const [scale, unused, empty] = [float64(3), tensor([[1, 2]]), float64([])];
  const found = await executor.evaluate(
    grad(add(sum(mul(x, scale)), sum(empty)), { x, rest: [scale, { unused, empty }, x] }),
  );
  expect(JSON.parse(JSON.stringify(found))).toEqual({
    x: { dtype: "float64", shape: [3], data: [3, 3, 3] },
    rest: [
      { dtype: "float64", shape: [], data: 7 },
      {
        unused: { dtype: "float32", shape: [1, 2], data: [[0, 0]] },
        empty: { dtype: "float64", shape: [0], data: [] },
      },
      { dtype: "float64", shape: [3], data: [3, 3, 3] },
    ],
  });
});

test("a computed tensor has a gradient too, and does not hide the tensors behind it", async () => {
  const doubled = mul(x, 2);
  const [ofDoubled, ofX] = grad(sum(mul(doubled, doubled)), [doubled, x]);
  expect([await valuesOf(ofDoubled), await valuesOf(ofX)]).toEqual([
    [4, 8, 16],
    [8, 16, 32],
  ]);
});

test("y may be the tensor itself, and have any rank", async () => {
  const one = float64([[5]]);
  expect((await executor.evaluate(grad(one, one))).toArray()).toEqual([[1]]);
});

test("detach and integers stop a gradient", async () => {
  expect(await valuesOf(grad(sum(mul(x, detach(x))), x))).toEqual([1, 2, 4]);
  expect(await valuesOf(grad(sum(add(mul(x, cast(x, "int32")), argmax(x))), x))).toEqual([1, 2, 4]);
});

test("what has no gradient is refused, with the remedy", () => {
  expectThrows(() => grad(x, x), "SHAPE", "[3]", "grad(sum(y), x)");
  expectThrows(() => grad(argmax(x), x), "DTYPE", "y is int32");
  expectThrows(
    () => grad(sum(x), { x, ids: tensor([1, 2], { dtype: "int32" }) }),
    "DTYPE",
    "int32",
    "Leave it out",
  );
  expectThrows(() => grad(sum(x), [0.5]), "DTYPE", "tensor(0.5)");
  expectThrows(() => grad(sum(x)), "DTYPE", "in the tree", "undefined");
  expectThrows(() => grad(cummax(x, 0), x), "DTYPE", ".values");
  expectThrows(() => grad((v) => sum(v), x), "DTYPE", "a function");
});

test("it works inside compile, with numbers that come later", async () => {
  const slope = executor.compile((v, power) => grad(sum(pow(v, power)), v));
  expect((await slope(x, 3)).toArray()).toEqual([3, 12, 48]);
  expectClose((await slope(x, 5)).toArray(), [5, 80, 1280]);
});

test.each(["float16", "bfloat16"])(
  "%s is computed in float32, and its gradient has its dtype",
  async (dtype) => {
    const of = (v) => add(std(cumsum(softmax(tanh(v), 0), 0)), mean(mul(v, 0.1)));
    const [half, wide] = [dtype, "float64"].map((each) => tensor([0.5, -1, 0.25, 2], { dtype: each }));
    const found = await executor.evaluate(grad(of(half), half));
    expect(found.dtype).toBe(dtype);
    expectClose(found.toArray(), await valuesOf(grad(of(wide), wide)), dtype === "float16" ? 2e-4 : 2e-3);
  },
);

test("derivatives go on past the second", async () => {
  const nth = (f, at, order) => (order === 0 ? f(at) : grad(nth(f, at, order - 1), at));
  expectClose(await valuesOf(nth(sin, float64(0.5), 5)), [Math.cos(0.5)]);
  // ψ(1) = -γ, ψ'(1) = π²/6, ψ''(1) = -2ζ(3), and ψ'(-1/2) = π²/2 + 4.
  const found = await Promise.all(
    [
      [1, 1],
      [1, 2],
      [1, 3],
      [-0.5, 2],
    ].map(([at, order]) => valuesOf(nth(lgamma, float64(at), order))),
  );
  expectClose(
    found.flat(),
    [-0.5772156649015329, Math.PI ** 2 / 6, -2.4041138063191885, Math.PI ** 2 / 2 + 4],
    1e-14,
  );
});

test("a flat window has the second derivative of any other", async () => {
  const flat = float64([3, 3, 3]);
  for (const y of [variance(flat), select(rollingVariance(flat, 0, 3), 0, 2)])
    expectClose(await valuesOf(grad(select(grad(y, flat), 0, 0), flat)), [2 / 3, -1 / 3, -1 / 3]);
});

test("an Inf spoils only the gradients of its own windows", async () => {
  const series = float64([Infinity, 5, 1, 2, 4]);
  const last = select(rollingStd(series, 0, 3), 0, 4);
  expectClose(
    await valuesOf(grad(last, series)),
    [0, 0, -4, -1, 5].map((value) => value / 6 / Math.sqrt(7 / 3)),
  );
});

test("a row that y leaves out of a matrix product may hold NaNs", async () => {
  const rows = float64([
    [1, 2],
    [3, 4],
    [Number.NaN, Infinity],
  ]);
  const weights = float64([
    [1, 1],
    [1, 1],
  ]);
  const y = sum(slice(matmul(rows, weights), 0, { stop: 2 }));
  expect(await valuesOf(grad(y, weights))).toEqual([4, 4, 6, 6]);
});

test("of several writes to one place, only the last has a gradient", async () => {
  const index = tensor([1, 0, 1], { dtype: "int32" });
  const target = float64([0, 0, 0]);
  const [ofTarget, ofSource] = grad(sum(mul(scatter(target, 0, index, x), float64([10, 20, 30]))), [
    target,
    x,
  ]);
  expect([await valuesOf(ofTarget), await valuesOf(ofSource)]).toEqual([
    [0, 0, 30],
    [0, 10, 20],
  ]);
});
