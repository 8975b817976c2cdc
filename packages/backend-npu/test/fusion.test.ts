import { type Tensor, tensor } from "@opfuse/core";
import {
  add,
  cast,
  cummax,
  defineOp,
  div,
  equal,
  exp,
  flip,
  lt,
  maximum,
  minimum,
  mul,
  neg,
  sigmoid,
  sqrt,
  sub,
  transpose,
  where,
  xlogy,
} from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import {
  configure,
  inject,
  install,
  near,
  open,
  report,
  SOCS,
  traced,
  useStandin,
  WITHOUT_COMPILER,
} from "./standin.js";

useStandin();

const ramp = (length: number, from = 1) => tensor(Float32Array.from({ length }, (_, index) => from + index));
const [a, p, q] = [tensor([0, 1, 0, 2]), tensor([0, 1, 2, 1]), tensor([0, 2, 1, 3])];
const product = mul(exp(a), xlogy(p, q));
const PRODUCT = near([0, Math.E * Math.LN2, 0, Math.exp(2) * Math.log(3)]);
const divergence = sub(xlogy(p, p), xlogy(p, q));
const DIVERGENCE = near([0, -Math.LN2, 2 * Math.LN2, -Math.log(3)]);

test("on an A2, the five core ops stay on the AI cores: the fused kernel, Cummin of its negation, Equal", async () => {
  const executor = await open();
  const { values } = cummax(product, -1);
  const expected = await executor.evaluate(values);
  expect(expected.toArray()).toEqual([PRODUCT[0], PRODUCT[1], PRODUCT[1], PRODUCT[3]]);

  const same = equal(values, expected);
  expect(await traced(executor, same)).toEqual({
    values: [true],
    launches: ["kernel", "aclnnNeg", "aclnnCummin", "aclnnNeg", "aclnnEqual"],
  });
  const { kernels } = executor.explain(same);
  expect(kernels.map(({ ops }) => ops)).toEqual([["exp", "xlogy", "mul"], ["cummax"], ["equal"]]);
  expect(kernels[0].source).toMatch(/InitBuffer\(in0Queue, 2,.*InitBuffer\(out0Queue, 2,/s);
  expect(kernels[0].cuts).toEqual(["mul: cummax is a call to CANN's operator library"]);
});

test.each(["A3", 950] as const)("the %s fuses too", async (name) => {
  configure({ soc: SOCS[name] });
  const executor = await open();
  expect(await traced(executor, product)).toEqual({ values: PRODUCT, launches: ["kernel"] });
  expect(executor.backend.notes).toEqual([]);
});

test("high-precision exp is one instruction on a 950, and is not fused if that fails its probe", async () => {
  const tiny = exp(neg(tensor([100, 0])), { precision: "high" });
  const values = [27 * 2 ** -149, 1];
  configure({ soc: SOCS[950] });
  const executor = await open();
  expect(await traced(executor, tiny)).toEqual({ values, launches: ["kernel"] });
  expect(executor.explain(tiny).kernels[0].source.match(/^ *Exp\b.*?\(/gm)).toEqual([
    expect.stringContaining("Exp<float, "),
  ]);

  configure({ soc: SOCS[950], miscompiled: "ExpConfig" });
  expect(await traced(await open(), tiny)).toEqual({
    values,
    launches: expect.not.arrayContaining(["kernel"]),
  });
});

test("arithmetic fuses, and keeps its special values", async () => {
  const executor = await open();
  const expectFused = async (graph: Tensor, expected: unknown[]) => {
    expect(await traced(executor, graph)).toEqual({ values: expected, launches: ["kernel"] });
  };
  await expectFused(divergence, DIVERGENCE);
  await expectFused(sigmoid(p), near([0, 1, 2, 1].map((x) => 1 / (1 + Math.exp(-x)))));

  const special = [0, -0, 4, -4, 0.25, Infinity, -Infinity, Number.NaN];
  const pairs = special.flatMap((x) => special.map((y) => [x, y]));
  // The negation gives each op something to fuse with.
  const [xs, ys] = [neg(tensor(pairs.map(([x]) => -x))), tensor(pairs.map(([, y]) => y))];
  for (const [graph, expected] of [
    [maximum(xs, ys), Math.max],
    [minimum(xs, ys), Math.min],
    [div(xs, ys), (x, y) => x / y],
    [sqrt(xs), Math.sqrt],
  ] as [Tensor, (x: number, y: number) => number][])
    await expectFused(
      graph,
      pairs.map(([x, y]) => expected(x, y)),
    );

  // 2049 is no float16, whether as a result or as a number, and true + true is not 2.
  await expectFused(sub(maximum(tensor([1], { dtype: "float16" }), 2049), 2048), [0]);
  await expectFused(sub(add(tensor([2048], { dtype: "float16" }), 1), 2048), [0]);
  await expectFused(cast(add(lt(p, 2), lt(p, 1)), "float32"), [1, 1, 0, 1]);
});

/** Seven float buffers and a mask in 176 KiB, less 32 bytes for aligning each, in multiples of 64. */
const FITTING_TILE = 64 * Math.floor((176 * 1024 - 8 * 32) / (7 * 4 + 1 / 8) / 64);

test.each([
  { tile: 1, size: 64 },
  { tile: 100, size: 128 },
  { tile: undefined, size: FITTING_TILE },
  { tile: 2 ** 30, size: FITTING_TILE },
])(
  "tile $tile gives tiles of $size, with exact tails and one kernel for all sizes and numbers",
  async ({ tile, size }) => {
    const executor = await open({}, { tile });
    const compiles = report().calls.aclrtcCompileProg;
    const graph = (length: number) => where(lt(ramp(length), length), mul(ramp(length), length), 0.5);
    expect(executor.explain(graph(1)).kernels[0].source).toContain(`GetBlockNum() * ${size})`);
    for (const length of [1, 63, 64, 65, size - 1, size + 1, 3 * size, 128 * 85 + 7]) {
      const expected = Float32Array.from({ length }, (_, index) =>
        index + 1 < length ? (index + 1) * length : 0.5,
      );
      expect((await executor.evaluate(graph(length))).data).toEqual(expected);
    }
    expect(report().calls.aclrtcCompileProg).toBe(compiles + 1);
  },
);

test("a kernel keeps the semantics of its ops", async () => {
  const executor = await open();
  const tiny = neg(tensor([100, 1000]));
  const large = tensor([300], { dtype: "float16" });
  const square = tensor([
    [1, 2],
    [3, 4],
  ]);
  const results = await executor.evaluate([
    exp(tiny),
    exp(tiny, { precision: "high" }),
    cast(mul(large, large), "float32"),
    mul(mul(transpose(square, 0, 1), flip(square, 1)), tensor([10, 100])),
  ]);
  expect(results.map((result) => result.toArray())).toEqual([
    [0, 0],
    [27 * 2 ** -149, 0],
    [Infinity],
    [
      [20, 300],
      [80, 1200],
    ],
  ]);
});

test("many inputs are split between kernels that the queues can serve", async () => {
  const executor = await open();
  const graph = Array.from({ length: 10 }, (_, index): Tensor => ramp(2, index + 1)).reduce((x, y) =>
    mul(x, y),
  );
  expect(await traced(executor, graph)).toEqual({
    values: [3628800, 39916800],
    launches: ["kernel", "kernel"],
  });
});

test("a user's op fuses, and neither its name nor its numbers reach the code", async () => {
  const scaled = defineOp({
    name: "secretName",
    operands: ["secretOperand"],
    body: (x) => mul(mul(x, x), 12345),
  });
  const executor = await open();
  const [{ source }] = executor.explain(scaled(p)).kernels;
  expect(source).toContain("__vector__");
  expect(source).not.toMatch(/secret|12345/);
  expect((await executor.evaluate(scaled(p))).toArray()).toEqual([0, 12345, 49380, 12345]);
});

test("explain says why an op stays out of a kernel", async () => {
  const { kernels } = (await open()).explain(cast(neg(cummax(product, 0).values), "float64"));
  expect(kernels.flatMap(({ cuts }) => cuts)).toEqual([
    "mul: cummax is a call to CANN's operator library",
    "cummax: cummax is a call to CANN's operator library",
    "neg: generated kernels have no float64",
  ]);
});

describe("stays op by op, and says why", () => {
  test.each([
    ["aclrtc is missing", () => install(WITHOUT_COMPILER), /libacl_rtc\.so is absent/],
    ["its compiler is missing", () => inject("aclrtcCompileProg", 576000), /probe kernel failed.*576000/],
    ["the probe faults", () => inject("task", 507035), /probe kernel failed.*vector core exception/],
    ["the probe is wrong", () => configure({ miscompiled: "Exp" }), /probe kernel gave .* disagree/],
  ])("if %s", async (_, arrange, reason) => {
    arrange();
    const executor = await open();
    expect(await traced(executor, product)).toEqual({
      values: PRODUCT,
      launches: ["aclnnExp", "aclnnXLogYTensor", "aclnnMul"],
    });
    expect(executor.explain(product).kernels[0].cuts[0]).toMatch(reason);
    expect(executor.backend.notes).toEqual([expect.stringMatching(reason)]);
  });

  test("for bools alone, if only their probe fails", async () => {
    inject("aclrtcCompileProg", 176003, { skip: 1 });
    const executor = await open();
    expect(executor.backend.notes).toEqual([
      expect.stringMatching(/^ops on bool and high-precision exp run op by op/),
    ]);
    expect((await traced(executor, lt(divergence, 1))).launches).toEqual(["kernel", "aclnnLtTensor"]);
  });

  test.each<[string, () => void, RegExp]>([
    ["does not compile", () => inject("aclrtcCompileProg", 176003, { skip: 2 }), /compile error/],
    ["cannot be checked", () => inject("aclnnSqrtGetWorkspaceSize", 561003), /kernel not found/],
    ...["Add", "Sub", "Div", "Sqrt"].map((miscompiled): [string, () => void, RegExp] => [
      `has a wrong ${miscompiled}`,
      () => configure({ miscompiled }),
      /disagree/,
    ]),
  ])("for arithmetic alone, if its probe %s", async (_, arrange, reason) => {
    arrange();
    const executor = await open();
    const { notes } = executor.backend;
    expect(notes).toEqual([expect.stringMatching(/^add, sub, div, sqrt, maximum, minimum run op by op/)]);
    expect(notes[0]).toMatch(reason);
    const graph = sub(product, 0);
    expect(await traced(executor, graph)).toEqual({ values: PRODUCT, launches: ["kernel", "aclnnSub"] });
    expect(executor.explain(graph).kernels[0].cuts).toEqual([`mul: ${notes[0]}`]);
  });

  test("on a product that aclrtc has no target for", async () => {
    configure({ soc: SOCS["310P"] });
    expect((await open()).backend.notes).toContainEqual(expect.stringMatching(/does not compile for .*310P/));
  });
});
