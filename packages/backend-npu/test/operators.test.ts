import { type Tensor, tensor } from "@opfuse/core";
import {
  add,
  arange,
  cast,
  cummax,
  cummin,
  cumprod,
  cumsum,
  defineOp,
  defineScan,
  equal,
  exp,
  full,
  gather,
  log as logOf,
  logsumexp,
  maximum,
  mul,
  slice,
  transpose,
  xlogy,
} from "@opfuse/ops";
import { beforeEach, expect, test } from "vitest";
import { configure, install, near, open, report, traced, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();
beforeEach(() => void install(WITHOUT_COMPILER));

const x = tensor([
  [3, 1],
  [2, 4],
]);
const { log } = Math;

test.each<[string, Tensor, unknown[]]>([
  ["Exp", exp(x), near([3, 1, 2, 4].map(Math.exp))],
  ["Mul", mul(x, transpose(x, 0, 1)), [9, 2, 2, 16]],
  ["Muls", mul(2, x), [6, 2, 4, 8]],
  ["XLogYScalarSelf", xlogy(2, x), near([2 * log(3), 0, 2 * log(2), 2 * log(4)])],
  ["XLogYScalarOther", xlogy(x, 2), near([3 * log(2), log(2), 2 * log(2), 4 * log(2)])],
  ["XLogYTensor", xlogy(x, tensor([1, 2])), near([0, log(2), 0, 4 * log(2)])],
  [
    "Cummax",
    cummax(
      tensor(
        [
          [3, 1],
          [2, 4],
        ],
        { dtype: "int32" },
      ),
      -2,
    ).indices,
    [0, 0, 0, 1],
  ],
  ["Cummin", cummin(x, -2).indices, [0, 0, 1, 0]],
  ["CumsumV2", cumsum(x, 1, { reverse: true }), [4, 1, 6, 4]],
  ["CumsumV2", arange(3), [0, 1, 2]],
  [
    "LogSumExp",
    logsumexp(transpose(x, 0, 1), 0),
    near([log(Math.E ** 3 + Math.E), log(Math.E ** 2 + Math.E ** 4)]),
  ],
  ["Equal", equal(x, x), [true]],
  ["Cast", cast(slice(x, 1, { start: 1 }), "float64"), [1, 4]],
])("is one call to aclnn%s, with views as strides", async (operator, graph, values) => {
  const executor = await open();
  expect(await traced(executor, graph)).toEqual({ values, launches: [`aclnn${operator}`] });
  expect(executor.explain(graph).kernels[0].source).toContain(`aclnn${operator}(`);
});

const mask = tensor([true, true, false, true], { shape: [2, 2] });

test.each<[string, Tensor, unknown[]]>([
  ["rank 0", cummax(tensor(7), 0).values, [7]],
  // As float16, this number would be zero.
  ["a number beside float16", mul(tensor([32768], { dtype: "float16" }), 2 ** -27), [2 ** -12]],
  ["integer exp", exp(tensor([0], { dtype: "int8" })), [1]],
  ["a skinny Equal", equal(transpose(full([2, 2, 20_000], 1), 0, 2), full([20_000, 2, 2], 1)), [true]],
  ["a skinny Log", equal(logOf(full([20_000, 2, 2], 1)), full([20_000, 2, 2], 0)), [true]],
  [
    "float64 logsumexp",
    logsumexp(
      tensor(
        [
          [1000, 1000],
          [-Infinity, -Infinity],
          [Infinity, 1],
          [Number.NaN, 1],
        ],
        { dtype: "float64" },
      ),
      1,
    ),
    [1000 + Math.LN2, -Infinity, Infinity, Number.NaN],
  ],
  ["int32 to int8", cast(tensor([5000, -3000], { dtype: "int32" }), "int8"), [-120, 72]],
  [
    "a float too large for int32",
    cast(tensor([3e9, -3e9, Number.NaN]), "int32"),
    [2 ** 31 - 1, -(2 ** 31), 0],
  ],
  ["strided bools", cast(transpose(mask, 0, 1), "int32"), [1, 0, 1, 1]],
  ["zeros of both signs", maximum(tensor([-0, 0]), tensor([0, -0])), [0, 0]],
  ["cummin at the least integer", cummin(tensor([0, -128, 5], { dtype: "int8" }), 0).indices, [0, 1, 1]],
  ["a subnormal exp", exp(tensor([-100]), { precision: "high" }), [27 * 2 ** -149]],
])("bridges %s", async (_, graph, expected) => {
  expect((await traced(await open(), graph)).values).toEqual(expected);
});

test.each<[string, Tensor, unknown[]]>([
  ["a product stays zero", cumprod(tensor([0, ...new Array(24).fill(1e38)]), 0), new Array(25).fill(0)],
  [
    "a product comes back from past float32",
    cumprod(tensor([2 ** 100, 2 ** 100, 2 ** -100, 0]), 0),
    [2 ** 100, Infinity, 2 ** 100, 0],
  ],
  [
    "a product that has overflowed is zero after a zero, and NaN only after a true Inf",
    cumprod(tensor([1e200, -1e200, 0, 1e200, Infinity], { dtype: "float64" }), 0),
    [1e200, -Infinity, -0, -0, Number.NaN],
  ],
  [
    "a sum is not regrouped",
    cumsum(tensor([-1e308, 0, 1e308, 1e308], { dtype: "float64" }), 0),
    [-1e308, -1e308, 0, 1e308],
  ],
])("%s", async (_, graph, expected) => {
  expect((await traced(await open(), graph)).values).toEqual(expected);
});

test.each(["float32", "float64", "bool", "uint16"] as const)(
  "gathers %s from a view, with a smaller index",
  async (dtype) => {
    const source = transpose(
      cast(
        tensor([
          [0, 1, 0],
          [1, 0, 0],
        ]),
        dtype,
      ),
      0,
      1,
    );
    const picked = gather(
      source,
      1,
      tensor(
        [
          [1, 0, 1],
          [1, 1, 0],
        ],
        { dtype: "int64" },
      ),
    );
    const { values, launches } = await traced(await open(), picked);
    expect(values.map(Number)).toEqual([1, 0, 1, 0, 0, 1]);
    expect(launches).toContain("aclnnGather");
  },
);

test.each([-1, 2, 2 ** 32])("the index %i is a SHAPE error, and never reaches Gather", async (index) => {
  const executor = await open();
  const picked = (at: number) => gather(x, 1, tensor([[0], [at]], { dtype: "int64" }));
  await expect(executor.evaluate(picked(index))).rejects.toMatchObject({
    code: "SHAPE",
    message: expect.stringContaining(`index ${index} is out of range for an axis of size 2`),
  });
  expect(report().launches).not.toContain("aclnnGather");
  expect((await executor.evaluate(picked(1))).toArray()).toEqual([[3], [4]]);
});

test("the maximum of half types keeps off int16, which runs on the AI CPU", async () => {
  const executor = await open();
  const graph = maximum(tensor([-0, 1], { dtype: "float16" }), tensor([0, 2], { dtype: "float16" }));
  expect((await executor.evaluate(graph)).toArray()).toEqual([0, 2]);
  expect(executor.explain(graph).kernels[0].source).not.toContain("int16");
});

test("a user's op is not mistaken for the built-in one of its name", async () => {
  const executor = await open();
  const impostor = defineOp({ name: "xlogy", operands: ["a", "b"], body: (a, b) => add(a, b) });
  const scan = defineScan({ name: "cummax", identity: [0], combine: ([a], [b]) => [add(a, b)] });
  expect((await executor.evaluate(impostor(x, 1))).toArray()).toEqual([
    [4, 2],
    [3, 5],
  ]);
  await expect(executor.evaluate(scan(x, 0))).rejects.toMatchObject({ code: "UNSUPPORTED" });
});

test("data stays on the card between ops and between evaluations", async () => {
  const executor = await open();
  const resident = await executor.evaluate(x, { resident: true });
  const copies = report().calls.aclrtMemcpy;
  const result = await executor.evaluate(cummax(mul(mul(resident, resident), 2), 1).values, {
    resident: true,
  });
  expect(report().calls.aclrtMemcpy).toBe(copies);
  expect((await result.read()).toArray()).toEqual([
    [18, 18],
    [8, 32],
  ]);
});

test("a tensor larger than one copy arrives whole, from any offset", async () => {
  const data = Int32Array.from({ length: 2 ** 22 + 6 }, (_, index) => index).subarray(1);
  const resident = await (await open()).evaluate(tensor(data, { copy: false }), { resident: true });
  expect((await resident.read()).data.every((value, index) => value === index + 1)).toBe(true);
});

test("timers fire while the card works", async () => {
  const executor = await open();
  configure({ latencyMs: 100 });
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  await executor.evaluate(mul(x, 2)).finally(() => clearInterval(timer));
  expect(ticks).toBeGreaterThan(1);
});

test("a long chain does not pile up descriptors", async () => {
  const executor = await open();
  let chain: Tensor = x;
  for (let step = 0; step < 3001; step++) chain = mul(chain, -1);
  expect((await executor.evaluate(chain)).toArray()).toEqual([
    [-3, -1],
    [-2, -4],
  ]);
  expect(report().calls.aclrtSynchronizeStream).toBeGreaterThan(2);
  expect(report().live).not.toHaveProperty("tensor");
});
