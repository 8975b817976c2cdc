import { tensor } from "@opfuse/core";
import { expect, test } from "vitest";
import * as ops from "../src/index.ts";
import { ERROR_BOUNDS } from "../src/internal.ts";
import { arraysOf, FIXTURES, numbersIn, ulpOf, vector } from "./engines.ts";

const boundOf = (op, dtype) => ERROR_BOUNDS[op]?.[Number(dtype === "float64")];

/** The same words every time, from a xorshift generator. */
function randomWords(count) {
  let state = 2463534242;
  return Uint32Array.from({ length: count }, () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  });
}

export function testMathsOn(executor) {
  const values = async (x) => (await executor.evaluate(x)).toArray();

  test("each approximation is within its bound of mpmath", async () => {
    const results = await arraysOf(
      executor,
      FIXTURES.approximated.map(({ op, dtype, operands }) =>
        ops.builtins.get(op)(...operands.map((text) => vector(numbersIn(text), dtype))),
      ),
    );
    const misses = FIXTURES.approximated.flatMap(({ op, dtype, operands, nearest, rest }, row) => {
      const rests = numbersIn(rest);
      return numbersIn(nearest).flatMap((truth, at) => {
        const ulps = Math.abs(results[row][at] - truth - rests[at]) / ulpOf(truth, dtype);
        const point = operands.map((text) => numbersIn(text)[at]);
        return ulps <= boundOf(op, dtype) ? [] : `${dtype} ${op}(${point}): ${ulps} ULP`;
      });
    });
    expect(misses).toEqual([]);
  });

  test("exact ops, and special inputs, give PyTorch's results", async () => {
    const pointsOf = ({ values, dtype, arity }) => {
      const list = numbersIn(values, dtype);
      return arity === 1 ? [list] : [list.flatMap((a) => list.map(() => a)), list.flatMap(() => list)];
    };
    const results = await arraysOf(
      executor,
      FIXTURES.recorded.map((row) =>
        ops.builtins.get(row.op)(...pointsOf(row).map((list) => vector(list, row.dtype))),
      ),
    );
    const misses = FIXTURES.recorded.flatMap((row, index) => {
      const { op, dtype } = row;
      return numbersIn(row.results, op.startsWith("is") ? "bool" : dtype).flatMap((wanted, at) => {
        const got = results[index][at];
        const mayRound = dtype.startsWith("float") && Number.isFinite(wanted) && !Number.isInteger(wanted);
        const isNear = mayRound && Math.abs(got - wanted) <= (boundOf(op, dtype) + 1) * ulpOf(wanted, dtype);
        const point = pointsOf(row).map((list) => list[at]);
        return Object.is(got, wanted) || isNear ? [] : `${dtype} ${op}(${point}): ${got}, not ${wanted}`;
      });
    });
    expect(misses).toEqual([]);
  });

  test("a remainder is exact however large the quotient", async () => {
    const [a, b] = [vector([3e10, 1e38, 2.5, -2.5], "float32"), tensor([13, 0.003, Infinity, Infinity])];
    expect(await values(ops.remainder(a, b))).toEqual([6, 0.0008442029356956482, 2.5, Infinity]);
    for (const Floats of [Float32Array, Float64Array]) {
      const all = new Floats(randomWords(2400).buffer).map(Math.abs);
      const [x, y] = [all.slice(0, 600), all.slice(600, 1200)];
      // Half of the divisors are near their dividends, where another path is taken.
      for (let at = 0; at < 300; at++) y[at] = x[at] / 1.19 ** at;
      expect(await values(ops.remainder(tensor(x), tensor(y)))).toEqual(
        [...x].map((each, at) => each % y[at]),
      );
    }
  });

  test.each([
    ["int32", Int32Array],
    ["uint32", Uint32Array],
    ["int64", BigInt64Array],
    ["uint64", BigUint64Array],
  ])("%s division is exact at every size", async (_, Integers) => {
    const [a, b] = [0, 1].map((half) =>
      new Integers(randomWords(1600).buffer).slice(400 * half, 400 * (half + 1)),
    );
    const like = typeof a[0] === "bigint" ? BigInt : Number;
    for (const [at, each] of b.entries())
      b[at] = like(BigInt(each) >> BigInt(at % (8 * Integers.BYTES_PER_ELEMENT)) || 1n);
    const [quotients, rests] = await arraysOf(
      executor,
      [ops.floorDivide, ops.remainder].map((op) => op(tensor(a), tensor(b))),
    );
    const wanted = [...a].map((each, at) => ((BigInt(each) % BigInt(b[at])) + BigInt(b[at])) % BigInt(b[at]));
    expect(rests.map(BigInt)).toEqual(wanted);
    expect(quotients.map(BigInt)).toEqual(wanted.map((rest, at) => (BigInt(a[at]) - rest) / BigInt(b[at])));
  });

  test("integer division never traps", async () => {
    const [a, b] = [vector([-(2 ** 31), 7, -7, 0], "int32"), vector([-1, 0, 0, 0], "int32")];
    expect(await arraysOf(executor, [ops.remainder(a, b), ops.floorDivide(a, b)])).toEqual([
      [0, 0, 0, 0],
      [-(2 ** 31), 0, 0, 0],
    ]);
  });

  test("powers and logarithms that are whole numbers come out whole", async () => {
    for (const [dtype, most] of [
      ["float32", 10],
      ["float64", 22],
    ]) {
      const exponents = Array.from({ length: most + 1 }, (_, n) => n);
      const powersOf = (base) => exponents.map((n) => Number(BigInt(base) ** BigInt(n)));
      const n = vector(exponents, dtype);
      const logs = [ops.log10(vector(powersOf(10), dtype)), ops.log2(vector(powersOf(2), dtype))];
      expect(await arraysOf(executor, [ops.pow(10, n), ops.pow(-3, n), ...logs])).toEqual([
        powersOf(10),
        powersOf(-3),
        exponents,
        exponents,
      ]);
    }
  });

  test("a base near 1 keeps its accuracy under a huge exponent", async () => {
    const [got] = await values(ops.pow(vector([1.0000002020083711], "float64"), -2605569602.6273217));
    // From mpmath
    expect(Math.abs(got / 2.573245996205627e-229 - 1)).toBeLessThan(2 ** -51);
  });

  test("an exponent gives the same bits as a number and as a Scalar", async () => {
    const x = tensor([0.1, 3.7, -1.3, 1e30, -0, -Infinity, Number.NaN]);
    const late = executor.compile((x, y) => ops.pow(x, y));
    for (const y of [2, 3, 0.5, -0.5, -1, 2.5, 0])
      expect((await late(x, y)).toArray()).toEqual(await values(ops.pow(x, y)));
    expect(await values(ops.pow(tensor([4, -0, -Infinity]), 0.5))).toEqual([2, -0, Number.NaN]);
  });

  test("huge angles, and erf at its ends, round correctly", async () => {
    const angles = tensor([3e9, 5e20]);
    const graphs = [ops.sin(angles), ops.cos(angles), ops.erf(tensor([3.875, 1e-10]))];
    const wanted = [
      [0.987004886, -0.42572484],
      [-0.160690243, -0.904852673],
      [0.99999994, 1.12837918e-10],
    ];
    expect(await arraysOf(executor, graphs)).toEqual(wanted.map((pair) => pair.map(Math.fround)));
  });

  test("atan(1) is the nearest float to a quarter of π", async () => {
    const angles = ["float32", "float64"].map((dtype) => ops.atan(vector([1], dtype)));
    expect(await arraysOf(executor, angles)).toEqual([[Math.fround(Math.PI / 4)], [Math.PI / 4]]);
  });

  test("sign keeps NaN, nanToNum takes its values, and lgamma reflects", async () => {
    const x = tensor([Number.NaN, Infinity, -Infinity, -0, -2.5]);
    const [signs, replaced, [, , , , reflected], approximate] = await arraysOf(executor, [
      ops.sign(x),
      ops.nanToNum(x, { nan: 7, posinf: 8, neginf: 9 }),
      ops.lgamma(x),
      ops.gelu(x, { approximate: "tanh" }),
    ]);
    expect(signs).toEqual([Number.NaN, 1, -1, 0, -1]);
    expect(replaced).toEqual([7, 8, 9, -0, -2.5]);
    expect(reflected).toBeCloseTo(Math.log((8 * Math.sqrt(Math.PI)) / 15), 6);
    const inner = Math.sqrt(2 / Math.PI) * (-2.5 - 0.044715 * 2.5 ** 3);
    expect(approximate[4]).toBeCloseTo(-1.25 * (1 + Math.tanh(inner)), 7);
  });

  test("tanh does not fall on its way to 1", async () => {
    const results = await values(ops.tanh(tensor(Array.from({ length: 2000 }, (_, at) => 8.66 + at * 1e-5))));
    expect(results).toEqual(results.toSorted((a, b) => a - b));
  });
}
