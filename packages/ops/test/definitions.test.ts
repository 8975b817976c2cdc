import { DTYPES, tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import {
  add,
  builtins,
  cast,
  createRegistry,
  cumsum,
  defineOp,
  defineReduction,
  defineScan,
  div,
  gt,
  maximum,
  minimum,
  mul,
  sqrt,
  sub,
  where,
} from "../src/index.ts";
import { executor, expectThrows, valuesOf } from "./support.ts";

const hypot = defineOp({
  name: "hypot",
  operands: ["a", "b"],
  promotion: "float",
  body: (a, b) => sqrt(add(mul(a, a), mul(b, b))),
});

describe("defineOp", () => {
  test("promotes, broadcasts and takes numbers like a built-in op", async () => {
    expect(await valuesOf(hypot(tensor([[3], [0]], { dtype: "int8" }), tensor([4, 0])))).toEqual([
      [5, 3],
      [4, 0],
    ]);
    expect(await valuesOf(hypot(5, tensor([12], { dtype: "int32" })))).toEqual([13]);
    expectThrows(() => hypot(tensor([1, 2]), tensor([1, 2, 3])), "SHAPE", "hypot");
  });

  test("computes a half type in float32, and rounds once", async () => {
    const result = hypot(tensor([300], { dtype: "float16" }), 400);
    expect([result.dtype, await valuesOf(result)]).toEqual(["float16", [500]]);
  });

  test("has options, whose first value is the default, and may return another dtype", async () => {
    const exceeds = defineOp({
      name: "exceeds",
      operands: ["x"],
      returns: "bool",
      options: { limit: [0, 10] },
      body: (x, { limit }) => gt(x, limit),
    });
    const x = tensor([5]);
    const { low, high } = await executor.evaluate({ low: exceeds(x), high: exceeds(x, { limit: 10 }) });
    expect([low.item(), high.item(), exceeds.op.signature]).toEqual([true, false, "(x, { limit? })"]);
    expectThrows(() => exceeds(x, { limit: 3 }), "CONFIG", "0, 10");
  });

  test("two ops of one name stay apart", async () => {
    const scaleBy = (factor) => defineOp({ name: "scale", operands: ["x"], body: (x) => mul(x, factor) });
    expect([await valuesOf(scaleBy(2)(tensor(1))), await valuesOf(scaleBy(3)(tensor(1)))]).toEqual([2, 3]);
  });

  const valid = { name: "mine", operands: ["x"], body: (x) => x };

  test.each([
    [{ name: "x); y(" }, "name must be"],
    [{ operands: [] }, "operands must be"],
    [{ body: undefined }, "body is missing"],
    [{ promotion: "widest" }, '"common"'],
    [{ options: { dim: [0] } }, "none named dim"],
    [{ cost: 1 }, "unknown key"],
  ])("refuses the definition %o", (change, fragment) => {
    expectThrows(() => defineOp({ ...valid, ...change }), "CONFIG", fragment);
  });

  test.each([
    [(x) => cumsum(x, 0), "CONFIG", "its definition uses"],
    [(x) => mul(x, tensor(2)), "CONFIG", "a value from outside"],
    [() => undefined, "DTYPE", "expected a tensor"],
  ])("reports the body %s where the op is used", (body, code, fragment) => {
    expectThrows(() => defineOp({ ...valid, body })(tensor([1])), code, "mine", fragment);
  });
});

/** Reads digits as one decimal number, which any change of order would spoil. */
const DIGITS = {
  identity: [0, 1],
  lift: (digit) => [digit, 10],
  combine: ([a, aScale], [b, bScale]) => [add(mul(a, bScale), b), mul(aScale, bScale)],
};
const digits = tensor(
  [
    [1, 2, 3],
    [4, 5, 6],
  ],
  { dtype: "int32" },
);

describe("defineScan", () => {
  const prefixes = defineScan({ ...DIGITS, name: "prefixes" });

  test("keeps the order of a combiner that is not commutative", async () => {
    expect(await valuesOf(prefixes(digits, 1))).toEqual([
      [1, 12, 123],
      [4, 45, 456],
    ]);
    expect(await valuesOf(prefixes(digits, 0))).toEqual([
      [1, 2, 3],
      [14, 25, 36],
    ]);
    expect(await valuesOf(prefixes(digits, -1, { reverse: true }))).toEqual([
      [321, 32, 3],
      [654, 65, 6],
    ]);
  });

  test("sees positions, and may give several results", async () => {
    const lastPositive = defineScan({
      name: "lastPositive",
      identity: [0, -1],
      lift: (x, { position }) => [x, where(gt(x, 0), position, -1)],
      combine: ([a, aAt], [b, bAt]) => [where(gt(bAt, -1), b, a), maximum(aAt, bAt)],
      finish: ([value, at]) => ({ value, at }),
    });
    const { value, at } = await executor.evaluate(lastPositive(tensor([-1, 7, -2, 5]), 0));
    expect([value.data, at.data]).toEqual([Float32Array.of(0, 7, 7, 5), Int32Array.of(-1, 1, 1, 3)]);
  });

  test("refuses a state of the wrong length", () => {
    expectThrows(() => defineScan({ name: "bad", identity: 0, combine: (a) => a }), "CONFIG", "identity");
    expectThrows(
      () => defineScan({ ...DIGITS, name: "bad", lift: undefined })(digits, 0),
      "CONFIG",
      "bad",
      "(2)",
    );
    expectThrows(
      () => defineScan({ name: "bad", identity: [0], combine: ([a], [b]) => add(a, b) })(digits, 0),
      "CONFIG",
      "array",
    );
  });
});

describe("defineReduction", () => {
  test("combines in row-major order unless it is declared commutative", async () => {
    const number = defineReduction({ ...DIGITS, name: "number" });
    expect(await valuesOf(number(digits))).toBe(123456);
    expect(await valuesOf(number(digits, [1, 0]))).toBe(123456);
    expect(await valuesOf(number(digits, 0, { keepDims: true }))).toEqual([[14, 25, 36]]);
    expect(await valuesOf(number(tensor([[], []]), 1))).toEqual([0, 0]);
    expect(await valuesOf(number(tensor(7)))).toBe(7);
  });

  test.each([true, false])("finishes with the count (commutative: %s)", async (commutative) => {
    const meanGap = defineReduction({
      name: "meanGap",
      commutative,
      needsElements: true,
      identity: [Infinity, -Infinity],
      lift: (x) => [x, x],
      combine: ([lowA, highA], [lowB, highB]) => [minimum(lowA, lowB), maximum(highA, highB)],
      finish: ([low, high], { count }) => div(cast(sub(high, low), "float32"), sub(count, 1)),
    });
    expect(await valuesOf(meanGap(digits, 0))).toEqual([3, 3, 3]);
    expect(await valuesOf(meanGap(digits))).toBe(1);
    expectThrows(() => meanGap(tensor([])), "SHAPE", "meanGap");
  });
});

describe("a registry", () => {
  test("lists its ops by name, with their dtypes", () => {
    const expected =
      `exp mul xlogy cummax equal cast reshape transpose permute slice flip broadcastTo add sub div neg abs
      sqrt log log1p expm1 sigmoid tanh maximum minimum clamp where isnan eq ne lt le gt ge logicalAnd logicalOr
      logicalNot cummin cumsum cumprod logcumsumexp sum mean amax amin argmax argmin any all logsumexp allclose gather
      concat arange full`.split(/\s+/);
    const names = builtins.list().map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(expected));
    expect(names).toEqual(names.toSorted());
    expect(builtins.get("mul")).toBe(mul);
    expect(mul.op.dtypes).toEqual(DTYPES);
    expect(sub.op.dtypes).not.toContain("bool");
  });

  test("grows into a new one, and defining an op registers nothing", () => {
    expect(builtins.with(hypot).get("hypot")).toBe(hypot);
    expect([builtins.get("hypot"), builtins.get("constructor")]).toEqual([undefined, undefined]);
    expect(createRegistry().list()).toEqual([]);
  });

  test("lets a user's op replace a built-in one, in the new registry alone", () => {
    const mine = defineOp({ name: "silu", operands: ["x"], body: (x) => x });
    const registry = builtins.with(mine);
    expect(registry.get("silu")).toBe(mine);
    expect(registry.with(hypot).get("silu")).toBe(mine);
    expect(registry.list()).toHaveLength(builtins.list().length);
    expect(builtins.get("silu")).not.toBe(mine);
  });

  test("refuses two users' ops of one name, and what is not an op", () => {
    const [first, second] = [0, 1].map(() => defineOp({ name: "exp", operands: ["x"], body: (x) => x }));
    expectThrows(() => builtins.with(first, second), "CONFIG", '"exp"');
    expectThrows(() => builtins.with(first).with(second), "CONFIG", '"exp"');
    expectThrows(() => builtins.with(undefined), "CONFIG", "defineOp");
    expectThrows(() => createRegistry([Math.exp]), "CONFIG", "defineOp");
  });
});
