import { DTYPES, tensor } from "@opfuse/core";
import { add, builtins, defineOp, exp, mul, sqrt } from "@opfuse/ops";
import { expect, test } from "vitest";
import { expr, formula } from "../src/index.js";
import { executor, valuesOf } from "./support.js";

const x = tensor([3], { dtype: "float64" });
const third = defineOp({ name: "third", operands: ["x"], promotion: "float", body: (a) => mul(a, 1 / 3) });
const ops = builtins.with(third);

test.each([
  ["x * sqrt(252)", 3 * Math.sqrt(252)],
  ["sqrt(k) * x", 3 * Math.sqrt(0.1)],
  ["x / sqrt(2 * log(sqrt(7) + 0.1))", 3 / Math.sqrt(2 * Math.log(Math.sqrt(7) + 0.1))],
  ["x + -abs(0.1) / 3", 3 - 0.1 / 3],
  ["x * exp(100)", 3 * Math.exp(100)],
  ["x * log(1e300)", 3 * Math.log(1e300)],
  ["x * pow(1.05, 1 / 252)", 3 * 1.05 ** (1 / 252)],
  ["x ** cos(1)", 3 ** Math.cos(1)],
  ["select(linearRecurrence(exp(-1), concat([x, x], 0), 0), 0, 1)", 3 / Math.E + 3],
  ["x * sqrt(2n)", 3 * Math.SQRT2],
  ["x * clamp(0.1, undefined, 0.2)", 3 * 0.1],
  ["x * third(0.1)", 0.1],
  ["x * sum(sqrt(2))", 3 * Math.SQRT2],
  ["x * (x > 0 ? 0.1 : sqrt(2))", 3 * 0.1],
  ["x < 0 ? x : sqrt(2)", Math.SQRT2],
  ["16777217 > 16777216 ? x : 0", 3],
  ["x * (9007199254740993n > 9007199254740992n)", 3],
  ["cast(sqrt(2), float64)", Math.SQRT2],
  ["sum(sqrt(2), undefined, { dtype: float64 })", Math.SQRT2],
  ["sum(concat([x, reshape(sqrt(2), [1])], 0))", 3 + Math.SQRT2],
  ["x * (sqrt(x - 1) == sqrt(2))", 3],
  // These ask for float32.
  ["x * cast(sqrt(2), float32)", 3 * Math.fround(Math.SQRT2)],
  ["x * tensor(0.1)", 3 * Math.fround(0.1)],
  ["x * full([], 0.1)", 3 * Math.fround(0.1)],
])("%s is as exact as float64", async (text, expected) => {
  const result = await executor.evaluate(formula(text, { x, k: 0.1 }, { ops }));
  expect(result.dtype).toBe("float64");
  expect(Math.abs(result.item() / expected - 1)).toBeLessThan(1e-15);
});

test("so is an op on a compiled function's number", async () => {
  const scaled = executor.compile((y, days) => expr`${y} * sqrt(${days} / 3)`);
  expect((await scaled(x, 20)).item()).toBe(3 * Math.sqrt(20 / 3));
});

test.each(DTYPES)("beside %s, the dtype is that of the same ops in code", async (dtype) => {
  const y = tensor([1], { dtype });
  const [got, want] = [expr`${y} * sqrt(exp(1) + 1)`, mul(y, sqrt(add(exp(1), 1)))];
  expect(got.dtype).toBe(want.dtype);
  if (dtype !== "float64") expect(await valuesOf(got)).toEqual(await valuesOf(want));
});

test("a constant that meets no float64 stays float32, and needs none of the backend", async () => {
  const { root, other } = formula("{ root: sqrt(2) * 3, other: x }", { x });
  expect([root.dtype, other.dtype]).toEqual(["float32", "float64"]);
  expect(executor.explain(root).kernels.flatMap(({ ops }) => ops)).toEqual(["sqrt", "mul"]);
});
