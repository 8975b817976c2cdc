import { matmul } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { seededBelow } from "../../../test/support/seeded.ts";
import { dense, ENGINES, expectSame, LAYOUTS, laidOut } from "./drawn-operands.js";

/** [batch, m, k, n]: under, at and over each size of tile, block and stretch, and a small product of long operands. */
const SIZES = [
  [1, 2, 2, 2],
  [7, 3, 5, 4],
  [2, 4, 9, 16],
  [1, 12, 7, 32],
  [1, 13, 19, 33],
  [2, 29, 3, 49],
  [1, 5, 517, 19],
  [1, 590, 3, 5],
  [1, 3, 5, 530],
  [1, 3, 4_003, 5],
];

const ones = (shape) => dense(shape, "float32", () => 1);
const opsIn = (executor, product) => executor.explain(product).kernels.flatMap(({ ops }) => ops);

describe.each(ENGINES)("matmul on $engine", ({ executor, alone }) => {
  test.each(["float32", "float64"])("agrees with the reference for %s, in any layout", async (dtype) => {
    for (const [batch, m, k, n] of SIZES) {
      const random = seededBelow(m * n);
      const operand = (layout, shape) =>
        laidOut(LAYOUTS[layout % LAYOUTS.length], shape, dtype, () => 1 + random(7));
      const products = LAYOUTS.map((_, at) =>
        matmul(operand(at, [batch, m, k]), operand(at + m, [batch, k, n])),
      );
      products.push(matmul(operand(1, [m, k]), operand(1, [k, n])));
      await expectSame(executor, products, String([batch, m, k, n]));
    }
  });

  test.each([
    [3001, 2, 3, 4],
    [1, 9001, 4, 3],
    [1, 3, 9001, 5],
    [3, 2, 5, 3001],
  ])("takes %d thin products of %d by %d by %d as a sweep, in any layout", async (batch, m, k, n) => {
    const random = seededBelow(m * n);
    const products = LAYOUTS.map((layout, at) => {
      const operand = (shape, how) =>
        laidOut(how, shape, at % 2 ? "float32" : "float64", () => random(7) - 3);
      return matmul(operand([batch, m, k], layout), operand([batch, k, n], LAYOUTS[random(LAYOUTS.length)]));
    });
    expect(opsIn(executor, products[0])).toEqual(["mul", "sum"]);
    await expectSame(executor, products, String([batch, m, k, n]));
  });

  test("keeps the routine for a product that is small, or not thin", () => {
    const plans = [
      [100, 3],
      [9000, 3],
      [9000, 30],
    ].map(([m, k]) => opsIn(executor, matmul(ones([m, k]), ones([k, k + 1]))));
    expect(plans).toEqual([["matmul"], ["mul", "sum"], ["matmul"]]);
  });

  test("lets an infinity touch only its own row", async () => {
    const a = dense([5, 3], "float32", (at) => (at === 4 ? Infinity : 1));
    const product = await executor.evaluate(
      matmul(
        a,
        dense([3, 2], "float32", () => 2),
      ),
    );
    expect(product.toArray()).toEqual([6, Infinity, 6, 6, 6].map((value) => [value, value]));
  });

  test.each([
    [300, 600, 310],
    [9, 70_000, 11],
  ])("gives the same bits on any number of threads, for %d by %d by %d", async (m, k, n) => {
    const random = seededBelow(k);
    const [a, b] = [m, n].map((size, at) =>
      dense(at ? [k, size] : [size, k], "float32", () => random(1e6) / 1e6),
    );
    await expectSame(executor, [matmul(a, b)], "product", alone);
  });

  test("takes a long shared axis in several rounds", async () => {
    const [m, k, n] = [570, 1300, 500];
    const a = dense([m, k], "float32", (at) => Math.floor(at / k) % 5);
    const b = dense([k, n], "float32", (at) => (at % n) % 7);
    const { data } = await alone.evaluate(matmul(a, b));
    expect(data.findIndex((value, at) => value !== k * (Math.floor(at / n) % 5) * ((at % n) % 7))).toBe(-1);
  });
});
