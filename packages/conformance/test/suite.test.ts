import { reference } from "@opfuse/backend-reference";
import { DTYPES } from "@opfuse/core";
import { builtins } from "@opfuse/ops";
import { expect, test } from "vitest";
import { expectRejects } from "../../core/test/support.ts";
import { conformanceCases, runConformance } from "../src/index.ts";
import { isQuick, LONG_BODIES } from "../src/internal.ts";
import { altered, byUlps, spoiling } from "./faulty-backend.ts";

const names = conformanceCases.map(({ name }) => name);
const only = (...wanted) => ({ filter: (name) => wanted.includes(name) });

test.each(builtins.list().map((op) => [op.name, op]))(
  "%s has cases; if not, add it to scripts/entries.py",
  (name, op) => {
    const own = names.filter((each) => each.startsWith(`${name}(`));
    expect(own).not.toEqual([]);
    if (!["map", "scan", "reduce", "gather", "concat"].includes(op.kind)) return;
    const tested = DTYPES.filter((dtype) => own.some((each) => new RegExp(`(on |")${dtype}\\b`).test(each)));
    // Long bodies compute in one of two dtypes, and each one more would cost seconds in a compiler.
    expect(tested).toEqual(
      expect.arrayContaining(LONG_BODIES.test(name) ? ["float32", "float64"] : op.dtypes),
    );
  },
);

test("the quick cases are fewer, and have every op", () => {
  const opsOf = (some) => new Set(some.filter((name) => / on /.test(name)).map((name) => name.split("(")[0]));
  const quick = names.filter(isQuick);
  expect(quick.length).toBeLessThan(names.length);
  expect(opsOf(quick)).toEqual(opsOf(names));
});

test("case names are unique", () => {
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("a failure names its op and element, and spares the calls evaluated with it", async () => {
  const executor = await spoiling("sub", (data) => data.fill(77, 1030));
  const seen = [];
  const options = {
    ...only("add(a, b) on int16", "sub(a, b) on int16"),
    onResult: ({ status }) => seen.push(status),
  };
  const report = await runConformance(executor, options);
  expect([report.backend, report.passed, report.skipped, seen]).toEqual([
    "faulty",
    1,
    [],
    ["passed", "failed"],
  ]);
  expect(String(report)).toMatch(
    /1 passed, 1 failed.*\n {2}sub\(a, b\) on int16: .*element \[1030\] of \[1031\] is 77/,
  );
});

test("a crash is a failure, and not a skip", async () => {
  const executor = await spoiling("sub", () => {
    throw new Error("illegal instruction");
  });
  const { passed, failed } = await runConformance(executor, only("sub(a, b) on int16"));
  expect([passed, failed]).toMatchObject([
    0,
    [{ name: "sub(a, b) on int16", message: "faulty failed: illegal instruction" }],
  ]);
});

test("only what the backend refuses is skipped", async () => {
  const executor = await altered({ supports: ({ op }) => op.name !== "cumsum" });
  const { passed, failed, skipped } = await runConformance(executor, {
    filter: (name) => /^cum.* on int8 \[4, 7]/.test(name),
  });
  expect([passed, failed, skipped]).toMatchObject([4, [], [{ name: "cumsum(x, 1) on int8 [4, 7]" }]]);
});

const EXP = "exp(flip(x, 2)) on float32 [2, 3, 4]";

test.each([
  ["exp off by 1 ULP", "exp", byUlps(1), {}, EXP, 1],
  ["exp off by 3 ULP", "exp", byUlps(3), {}, EXP, 0],
  ["exp off by 3 ULP, as declared", "exp", byUlps(3), { exp: 4 }, EXP, 1],
  [
    "high-precision exp off by 1 ULP",
    "exp",
    byUlps(1),
    {},
    'exp(x, { precision: "high" }) on subnormal float32',
    0,
  ],
  ["mul off by 1 ULP", "mul", byUlps(1), {}, "mul(x, 0.1) on float32 beside numbers", 0],
  ["a lost -0", "mul", (data) => data.fill(0, 2), {}, "pitfall: unsafe rewrite", 0],
  ["a flushed subnormal", "exp", (data) => data.fill(0), {}, "pitfall: flushed result", 0],
  [
    "a flushed subnormal, as declared",
    "exp",
    (data) => data.fill(0),
    { flushesSubnormals: true },
    "pitfall: flushed result",
    1,
  ],
  ["an early overflow", "exp", (data) => data.fill(Infinity), {}, "pitfall: early overflow in float32", 0],
  ["a NaN for a number", "exp", (data) => data.fill(Number.NaN), {}, "pitfall: integer read as float", 0],
  ["a half off by 1 ULP", "log", (data) => data[0]++, {}, "log(x) on subnormal bfloat16", 0],
  [
    "a wrong last index",
    "cummax",
    (data) => data[data.length - 1]--,
    {},
    "cummax(x, 1) on int32 [3, 257]",
    0,
  ],
  ["sin off by 3 ULP", "sin", byUlps(3), {}, "sin(x) on float32", 0],
  ["tan off by 5 ULP", "tan", byUlps(5), {}, "tan(x) on float32", 0],
  ["tan off by 5 ULP, where division is as bad", "tan", byUlps(5), { divide: 4.5 }, "tan(x) on float32", 1],
  ["a draw off by 1 ULP", "rand", byUlps(1), {}, 'rand([3, 7], { seed: 0, dtype: "float32" }) on float32', 0],
  [
    "a flat window that is not 0",
    "where",
    (data) => data.fill(1e-9, 4),
    {},
    "pitfall: a flat window is not 0, in float32",
    0,
  ],
])("the verdict on %s", async (_, op, spoil, accuracy, name, passes) => {
  const { passed, failed } = await runConformance(await spoiling(op, spoil, { accuracy }), only(name));
  expect([passed, failed.length]).toEqual([passes, 1 - passes]);
});

test.each([
  ["cumprod", (data) => data.fill(Number.NaN, 24), "pitfall: regrouping makes a NaN, in float32"],
  ["tanh", (data) => data.set([1, 0.99999988]), "pitfall: a rising function falls"],
])("a %s that contract 1 allows is skipped, with what it gave", async (op, spoil, name) => {
  const { failed, skipped } = await runConformance(await spoiling(op, spoil), only(name));
  expect([failed, skipped]).toMatchObject([[], [{ name, reason: expect.stringContaining("are wrong") }]]);
});

test("a mistaken option is refused", async () => {
  await expectRejects(runConformance(await altered(), { filter: "exp" }), "CONFIG", "a function");
});

test("a backend, or an executor that was not awaited, is refused", async () => {
  await expectRejects(runConformance(reference()), "CONFIG", "Pass an executor");
  await expectRejects(runConformance(altered()), "CONFIG", "a Promise");
});
