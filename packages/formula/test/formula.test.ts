import { OpfuseError, tensor } from "@opfuse/core";
import { builtins, defineOp, mul } from "@opfuse/ops";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mutationsOf } from "../../../test/support/mutations.js";
import { expr, formula } from "../src/index.js";
import { executor, valuesOf } from "./support.js";

const x = tensor([1, 4, 2], { dtype: "float64" });
const inputs = { x, n: tensor([5n]), k: 3 };

function errorOf(text) {
  try {
    formula(text, inputs);
  } catch (error) {
    return error;
  }
  return undefined;
}

test.each([
  ["1 + x * 2 - k", [0, 6, 2]],
  ["(1 + x) / 2 / 2", [0.5, 1.25, 0.75]],
  ["-x - -1 + +k", [3, 0, 2]],
  ["x * (1 / 3)", [1 / 3, 4 / 3, 2 / 3]],
  ["1 + 2", 3],
  ["2 * x ** 2 % 5", [2, 2, 3]],
  ["-(x ** -1) + (-x) ** 3", [-2, -64.25, -8.5]],
  ["x ** 2 ** -1", [1, 2, Math.SQRT2]],
  ["x * 2 ** 0.5", [Math.SQRT2, 4 * Math.SQRT2, 2 * Math.SQRT2]],
  ["-x % 3", [2, 2, 1]],
  ["n ** 2 % -7", [-3n]],
  ["n + -9007199254740993n", [-9007199254740988n]],
  ["x > 1 && x <= 2", [false, false, true]],
  ["x < 2 || !(x != 4)", [true, true, false]],
  ["(x >= 2) == (x === 2)", [true, false, true]],
  ["x > 1 ? x : -Infinity", [-Infinity, 4, 2]],
  ["cummax(x, -1).values", [1, 4, 4]],
  ["cummax(x, 0, { reverse: true, indexDtype: 'int64' }).indices", [1n, 1n, 2n]],
  ["cast(x / 2, int8)", [0, 2, 1]],
  ["sum(reshape(concat([x, x], 0), [2, -1]), 1, { keepDims: true })", [[7], [7]]],
  ["clamp(x, undefined, 3) * tensor([1, 10, 100])", [1, 30, 200]],
])("%s", async (text, expected) => {
  expect(await valuesOf(formula(text, inputs))).toEqual(expected);
});

test.each(["**", "%"])("%s between plain numbers is what it is between float64 tensors", async (operator) => {
  const numbers = [0, -0, 1, -1, 0.25, -2, 4, -7, Infinity, -Infinity, Number.NaN];
  const float64 = (value) => tensor(value, { dtype: "float64" });
  const one = float64(1);
  for (const a of numbers) {
    for (const b of numbers) {
      const plain = await valuesOf(formula(`one * (a ${operator} b)`, { one, a, b }));
      const want = await valuesOf(formula(`a ${operator} b`, { a: float64(a), b: float64(b) }));
      if (!Object.is(plain, want)) expect(Math.abs(plain / want - 1), `${a}, ${b}`).toBeLessThan(3e-16);
    }
  }
});

test("an input may have the name of an op", async () => {
  const named = { std: x, sign: -1, diff: 2, shift: 1 };
  expect(await valuesOf(formula("std * sign + diff", named))).toEqual([1, -2, 0]);
  expect(await valuesOf(formula("sign(diff(shift(std, 0, shift, { fill: diff }), 0))", named))).toEqual([
    -1, 1,
  ]);
});

test("a formula may give several results", async () => {
  const { peak, both } = await executor.evaluate(
    formula("{ peak: cummax(x, 0), 'both': [sum(x), 2] }", inputs),
  );
  expect([peak.indices.toArray(), both[0].item(), both[1].item()]).toEqual([[0, 1, 1], 7, 2]);
});

test("an op of one's own comes from a registry, or as a value", async () => {
  const square = defineOp({ name: "square", operands: ["x"], body: (value) => mul(value, value) });
  expect(await valuesOf(formula("square(x)", inputs, { ops: builtins.with(square) }))).toEqual([1, 16, 4]);
  expect(await valuesOf(expr`${square}(${x} + 1)`)).toEqual([4, 25, 9]);
});

describe("expr", () => {
  test("takes tensors, numbers and options", async () => {
    const [a, q] = [tensor([0, 1]), tensor([4, 1])];
    expect(await valuesOf(expr`exp(${a}) * xlogy(2, ${q})`)).toEqual([expect.closeTo(Math.log(16), 6), 0]);
    expect(await valuesOf(expr`cumsum(${x}, ${0}, ${{ reverse: true }})`)).toEqual([7, 6, 2]);
  });

  test("never parses what is put into it", () => {
    expect(() => expr`${x} + ${"1"}`).toThrow(/expected a tensor, got "1"/);
    expect(() => expr`${() => x}(1)`).toThrow(/no op is named/);
    expect(() => expr("1 + 2")).toThrow(/use formula\(\)/);
  });
});

test.each([
  ["x + y", 5, "FORMAT", /no input is named "y". The inputs are \["x", "n", "k"\]/],
  ["2 * exq(x)", 5, "FORMAT", /no op is named "exq".*exp, expm1/],
  ["exp", 1, "FORMAT", /Call it: exp\(x/],
  ["exp(x", 6, "FORMAT", /ends too soon/],
  ["", 1, "FORMAT", /ends too soon/],
  ["x +* 2", 4, "FORMAT", /Unexpected token/],
  ["exp(x))", 7, "FORMAT", /should end here/],
  ["x; x", 2, "FORMAT", /should end here/],
  ["(x) ^ 2", 5, "FORMAT", /no operator \^. Write x \*\* y/],
  ["x >>> 2", 3, "FORMAT", /no operator >>>. Write one of \+ -/],
  ["-x ** 2", 4, "FORMAT", /Write -\(x \*\* 2\)/],
  ["1 + -(x + 1)**2", 13, "FORMAT", /Write -\(x \*\* 2\)/],
  ["x + ** 2", 5, "FORMAT", /Unexpected token/],
  ["max(x, 0)", 1, "FORMAT", /Write amax\(x, 0\) .* or maximum\(x, 0\)/],
  ["2 * Math.min(x, 0)", 5, "FORMAT", /Write amin\(x, 0\) .* or minimum\(x, 0\)/],
  ["np.sqrt(x)", 1, "FORMAT", /Write sqrt\(x\)/],
  ["torch.logical_and(x, x)", 1, "FORMAT", /Write logicalAnd\(a, b\)/],
  ["isNaN(x)", 1, "FORMAT", /Write isnan\(x\)/],
  ["df.close.rolling(20).mean()", 1, "FORMAT", /Write rollingMean\(x, 0, 20\)/],
  ["x.pct_change()", 1, "FORMAT", /Write x \/ shift/],
  ["1 + var(x)", 5, "FORMAT", /Write variance\(x, 0\)/],
  ["x * Math.PI", 5, "FORMAT", /Write 3.141592653589793/],
  ["cast(x, np.float16)", 9, "FORMAT", /Write float16/],
  ["sum(x, 0, { keepDims: True })", 23, "FORMAT", /write true/],
  ["x > 1 and x < 3", 7, "FORMAT", /&&/],
  ["(not x)", 6, "FORMAT", /and !/],
  ["x if x > 1 else 0", 3, "FORMAT", /x > 0 \? x : 0/],
  ["x // 2", 3, "FORMAT", /no comments/],
  ["0 < x < 1", 7, "FORMAT", /do not chain/],
  ["x * 010", 5, "FORMAT", /Invalid number/],
  ["sum(x, dim=0)", 8, "FORMAT", /do not assign/],
  ["cast(x, int8, 1)", 15, "FORMAT", /too many arguments/],
  ["cummax(x, 0).value", 14, "FORMAT", /Use .values or .indices/],
  ["x[0]", 3, "FORMAT", /slice/],
  ["{ a: x, a: x }", 9, "FORMAT", /twice/],
  ["1 + cummax(x, 5)", 5, "SHAPE", /dim 5/],
  ["x + arange(2)", 3, "SHAPE", /do not broadcast/],
  ["cummax(x, 0) * 2", 14, "DTYPE", /Pick its .values/],
  ["'text'", 1, "DTYPE", /holds "text"/],
  ["x.constructor", 3, "FORMAT", /no .constructor/],
  ["({}).__proto__", 6, "FORMAT", /no .__proto__/],
  ["toString(x)", 1, "FORMAT", /no op/],
  ["process.exit(1)", 1, "FORMAT", /only an op/],
  ["[() => 1]", 2, "FORMAT", /no meaning/],
])("%j fails at column %i", (text, column, code, message) => {
  const error = errorOf(text);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(error.message).toContain(`column ${column}: `);
  expect(error.message.split("\n").slice(1)).toEqual([`  ${text}`, `  ${" ".repeat(column - 1)}^`]);
});

test("an error in a later line gives that line", () => {
  expect(errorOf("x +\n  y * 2").message).toMatch(/^formula, line 2, column 3: .*\n {4}y \* 2\n {4}\^$/);
});

test.each([
  ["10000 characters", (extra) => "x".padEnd(10_000 + extra)],
  ["64 nested brackets", (extra) => `${"abs(".repeat(64 + extra)}x${")".repeat(64 + extra)}`],
  ["2000 tokens", (extra) => `${"- ".repeat(1999 + extra)}x`],
  ["2000 tokens", (extra) => `x${"+x".repeat(999 + extra)}`],
  ["2000 tokens", (extra) => `${"true?x:".repeat(499 + extra)}x`],
])("the limit of %s is met, and not passed", (limit, make) => {
  expect(errorOf(make(0))).toBeUndefined();
  expect(errorOf(make(1))).toMatchObject({ code: "LIMIT", message: expect.stringContaining(limit) });
});

test("what nests without brackets is a coded error too", () => {
  for (const text of ["new ".repeat(2400), "x=>".repeat(3000), "x=".repeat(4000), `/${"(".repeat(9000)}/`])
    expect(errorOf(text)).toBeInstanceOf(OpfuseError);
});

describe("any text gives a graph that can be planned, or a coded error with a column", () => {
  function check(texts) {
    const outcomes = new Set();
    const property = fc.property(texts, (text) => {
      const error = errorOf(text);
      outcomes.add(error?.code);
      if (!error) return void executor.explain(formula(text, inputs));
      expect(error).toBeInstanceOf(OpfuseError);
      expect(error.message).toMatch(/column \d+: /);
    });
    fc.assert(property, { seed: 8, numRuns: 5000 });
    expect([...outcomes]).toEqual(expect.arrayContaining([undefined, "FORMAT", "SHAPE", "DTYPE", "CONFIG"]));
  }

  test("mutated formulas", () => {
    const words = [..."()[]{},.:?'`/\\-x09 \n", "...", "null", "1n", "=>", "1e999", ".values"];
    const text =
      "{ a: cummax(exp(x) * -2, 0, { reverse: true }).indices, b: x > 1 ? reshape(x, [3, 1]) : k }";
    check(mutationsOf(text, words));
  });

  test("every op with arguments of every kind", () => {
    const argument = fc.constantFrom(
      ..."x x x n 0 -1 0.5 1e99 NaN 2n true null undefined int8 '' [] [0] [x] [null] [[1]] [2n] {} {dtype:null} {step:0}".split(
        " ",
      ),
    );
    const name = fc.constantFrom("tensor", ...builtins.list().map((op) => op.name));
    check(
      fc.tuple(name, fc.array(argument, { maxLength: 3 })).map(([op, args]) => `${op}(${args.join(", ")})`),
    );
  });
});
