import { expect, test } from "vitest";
import { Builder, reachable } from "../src/internal.ts";

const b = new Builder(true);
const [x, y] = [b.variable("f32"), b.variable("f32")];

test("equal expressions are one object, and no others are", () => {
  expect(b.add(x, 1)).toBe(b.add(x, b.constant(1 + 1e-9, "f32")));
  const bits = b.bitcast(x, "i32");
  const different = [
    b.add(x, y),
    b.add(y, x),
    b.add(x, 0),
    b.add(x, -0),
    b.shl(bits, 1),
    b.shl(bits, 2),
    x,
    y,
  ];
  expect(new Set(different).size).toBe(different.length);
});

test("it simplifies only what no value can tell apart", () => {
  expect(b.bitcast(b.bitcast(x, "u32"), "f32")).toBe(x);
  expect(b.not(b.not(b.lt(x, y)))).toBe(b.lt(x, y));
  const kept = [b.mul(x, 0), b.sub(x, x), b.eq(x, x), b.convert(b.convert(x, "i32"), "f32")];
  expect(kept.map(({ op }) => op)).toEqual(["mul", "sub", "eq", "convert"]);
});

test("an expression is uniform if no variable reaches it", () => {
  const doubled = b.mul(b.make({ op: "scalar", index: 0 }, "f32"), 2);
  expect([doubled.uniform, b.add(doubled, x).uniform]).toEqual([true, false]);
});

test("mulAdd fuses only where the target can", () => {
  const plain = new Builder(false);
  expect([b.mulAdd(x, y, 1).op, plain.mulAdd(plain.variable("f32"), 2, 1).op]).toEqual(["fma", "add"]);
});

test("reachable lists arguments first, once each", () => {
  const product = b.mul(x, y);
  const total = b.add(product, product);
  const found = [...reachable([total])];
  expect(found.slice(2)).toEqual([product, total]);
  expect(new Set(found.slice(0, 2))).toEqual(new Set([x, y]));
});
