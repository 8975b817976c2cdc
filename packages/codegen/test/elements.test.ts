import { bitwiseLeftShift, bitwiseRightShift, cast, exp, floor, log, pow, remainder, sin } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { costOf } from "../../core/src/internal.ts";
import { machineTypeOf, reachable } from "../src/internal.ts";
import { ElementLowering } from "../src/primitives.ts";
import { interpreted } from "./interpret.ts";

const application = ({ op }, operands, dtype = operands[0]) => ({ op, attrs: {}, operands, dtype });

const lowered = (op, operands, dtype, target) =>
  interpreted(
    operands.map(machineTypeOf),
    (lowering, ...args) => lowering.apply(application(op, operands, dtype), args),
    target,
  );

/** The kinds of operation in an op's expression. */
function operationsOf(op, operands, target) {
  const lowering = new ElementLowering({ fma: true, float64: true, ...target });
  const args = operands.map((dtype) => lowering.b.variable(machineTypeOf(dtype)));
  return new Set([...reachable([lowering.apply(application(op, operands), args)])].map(({ op }) => op));
}

describe.each([
  ["float16", 10, 15],
  ["bfloat16", 7, 127],
])("%s", (dtype, places, bias) => {
  const infinity = (2 * bias + 1) << places;
  const meaningOf = (code) =>
    ((code % 2 ** places) + (code >> places ? 2 ** places : 0)) *
    2 ** (Math.max(code >> places, 1) - bias - places);
  const codes = Array.from({ length: 2000 }, (_, at) => Math.round((at * (infinity - 1)) / 1999));
  const decode = interpreted(["i32"], (lowering, code) => lowering.fromStorage(dtype, () => code));
  const encode = interpreted(["f32"], (lowering, x) => lowering.toStorage(dtype, x));

  test("decodes as its format says", () => {
    expect(codes.map((code) => decode(code | 0x8000))).toEqual(codes.map((code) => -meaningOf(code)));
    expect([decode(infinity), decode(infinity + 1)]).toEqual([Infinity, Number.NaN]);
  });

  test("encodes to nearest, and a tie to even", () => {
    const middles = codes.map((code) => (meaningOf(code) + meaningOf(code + 1)) / 2);
    expect(codes.map((code) => encode(meaningOf(code)))).toEqual(codes);
    expect(middles.map((middle) => encode(middle))).toEqual(codes.map((code) => code + (code % 2)));
    expect(decode(encode(Number.NaN))).toBeNaN();
  });

  test("is rounded to only once from a wider type", () => {
    const pastTie = 1 + 2 ** -(places + 1) + 2 ** -40;
    expect(lowered(cast, ["float64"], dtype)(pastTie)).toBe(1 + 2 ** -places);
  });
});

test("a cast to an integer saturates without converting anything out of range", () => {
  const inputs = [-1e30, -1.9, 200.7, 2 ** 31, Infinity, Number.NaN];
  const castTo = (dtype) => inputs.map((x) => lowered(cast, ["float32"], dtype)(x));
  expect(castTo("int8")).toEqual([-128, -1, 127, 127, 127, 0]);
  expect(castTo("int32")).toEqual([-(2 ** 31), -1, 200, 2 ** 31 - 1, 2 ** 31 - 1, 0]);
  expect(castTo("uint64")).toEqual([0n, 0n, 200n, 2n ** 31n, 2n ** 64n - 1n, 0n]);
  expect(lowered(cast, ["int32"], "int8")(200)).toBe(-56);
});

test.each([
  ["float32", Math.fround, 2 ** -22, 2 ** -149, 88.7],
  ["float64", Number, 2 ** -51, 2 ** -1074, 709.7],
])("%s exp and log are right on both their paths", (dtype, round, tolerance, least, nearOverflow) => {
  const [expOf, logOf] = [exp, log].map((op) => lowered(op, [dtype]));
  const errorOf = (got, wanted) => Math.abs(got / wanted - 1);
  for (const x of [-20, -0.3, 1, 50, nearOverflow].map(round))
    expect(errorOf(expOf(x), Math.exp(x))).toBeLessThan(tolerance);
  for (const x of [3 * least, 0.7, 1.001, 1e30].map(round))
    expect(errorOf(logOf(x), Math.log(x))).toBeLessThan(tolerance);
  expect([-Infinity, Math.log(least), 0, 1e4, Number.NaN].map((x) => expOf(x))).toEqual([
    0,
    least,
    1,
    Infinity,
    Number.NaN,
  ]);
  expect([-1, -0, 1, Infinity].map((x) => logOf(x))).toEqual([Number.NaN, -Infinity, 0, Infinity]);
});

test.each([
  ["int8", -77n, BigInt.asIntN, 8],
  ["uint32", 0xdead_beefn, BigInt.asUintN, 32],
  ["int64", -(3n ** 39n), BigInt.asIntN, 64],
])("%s shifts by any amount", (dtype, x, wrap, width) => {
  const [left, right] = [bitwiseLeftShift, bitwiseRightShift].map((op) => lowered(op, [dtype, dtype]));
  for (let by = -2n; by < 70; by++) {
    const amount = by < 0 ? 99n : by;
    expect([left(x, by), right(x, by)].map(BigInt)).toEqual([wrap(width, x << amount), x >> amount]);
  }
});

test("a target gets the body of an intrinsic that it lacks", () => {
  const target = { lacks: ["copysign"] };
  expect(operationsOf(floor, ["float32"])).toContain("bitcast");
  expect(operationsOf(floor, ["float32"], target)).not.toContain("bitcast");
  expect([-0, -0.5, 2.5].map((x) => lowered(floor, ["float32"], "float32", target)(x))).toEqual([-0, -1, 2]);
});

test("integer division needs no float64", () => {
  const rest = lowered(remainder, ["uint32", "uint32"], "uint32", { float64: false });
  expect([rest(2 ** 32 - 1, 1), rest(2 ** 32 - 1, 7), rest(4e9, 4e9 + 1), rest(5, 0)]).toEqual([
    0, 3, 4e9, 0,
  ]);
});

test("special values are behind a branch, and count for little in an op's cost", () => {
  const sine = application(sin, ["float32"]);
  expect(operationsOf(sin, ["float32"])).toContain("rare");
  expect(costOf(sine)).toBeLessThan(sin.op.body(["float32"], {}).steps.filter((step) => step.op).length / 3);
  expect(costOf(sine)).toBeGreaterThan(costOf(application(exp, ["float32"])));
  expect(costOf(application(pow, ["float32", "float32"]))).toBeGreaterThan(costOf(sine));
});
