import { tensor } from "@opfuse/core";
import { expect, test } from "vitest";
import { expectThrows } from "../../core/test/support.ts";
import { expr, formula } from "../src/index.js";
import { executor } from "./support.js";

const [x, k] = [tensor([1, 4, 2], { dtype: "float64" }), tensor(3, { dtype: "float64" })];
const arrayOf = async (graph) => (await executor.evaluate(graph)).toArray();

test.each([
  ["grad(sum(x * x * k), x)", [6, 24, 12]],
  ["grad(sum(x * detach(x)), x)", [1, 4, 2]],
  ["grad(sum(cummax(x, 0).values * k), { x, k }).k", 9],
  ["grad(sum(grad(sum(x ** 3), x)), x)", [6, 24, 12]],
])("%s", async (text, expected) => {
  expect(await arrayOf(formula(text, { x, k }))).toEqual(expected);
});

test("a template's values are inputs", async () => {
  expect(await arrayOf(expr`grad(sum(${x} * ${x}), ${x})`)).toEqual([2, 8, 4]);
});

test("what would get zeros that look right is refused", () => {
  expectThrows(() => formula("grad(sum(exp(x)), exp(x))", { x }), "FORMAT", "column 19", "inputs alone");
  expectThrows(() => formula("grad(sum(x * n), n)", { x, n: 3 }), "DTYPE", "a number");
  expectThrows(() => formula("grad(x, x)", { x }), "SHAPE", "grad(sum(y), x)");
});
