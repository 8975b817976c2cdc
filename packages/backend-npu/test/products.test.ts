import { reference } from "@opfuse/backend-reference";
import { type Tensor, tensor } from "@opfuse/core";
import {
  add,
  cast,
  cummax,
  cummin,
  cumprod,
  div,
  eq,
  exp,
  flip,
  gather,
  log,
  lt,
  minimum,
  mul,
  neg,
  reshape,
  sqrt,
  sub,
  xlogy,
} from "@opfuse/ops";
import { beforeEach, describe, expect, test } from "vitest";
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
beforeEach(() => void install(WITHOUT_COMPILER));

const x = tensor([4, 1]);
const halves = tensor([2, 1], { dtype: "bfloat16" });
const bools = tensor([true, false]);
const index = tensor([1], { dtype: "int32" });

type Refusal = [keyof typeof SOCS, string, Tensor, unknown[]];

test.each<Refusal>([
  ...(["310P", "910A"] as const).flatMap((product): Refusal[] => [
    [product, "bfloat16", mul(halves, halves), [4, 1]],
    [product, "exp", exp(tensor([0])), [1]],
    [product, "log", log(tensor([1])), [0]],
    [product, "minimum", minimum(bools, bools), [true, false]],
  ]),
  ...(["310P", "910A", 950] as const).flatMap((product): Refusal[] => [
    [product, "cumprod", cumprod(x, 0), [4, 4]],
    [product, "gather", gather(x, 0, index), [1]],
  ]),
  ["310P", "add", add(x, x), [8, 2]],
  ["310P", "sub", sub(x, 1), [3, 0]],
  ["310P", "div", div(x, 2), [2, 0.5]],
  ["310P", "sqrt", sqrt(x), [2, 1]],
  ["310P", "eq", eq(x, 1), [false, true]],
  ["310P", "lt", lt(x, 2), [false, true]],
  ["310P", "cast", cast(tensor([2 ** 40]), "int64"), [2n ** 40n]],
  ["310P", "cast", cast(tensor([2 ** 40], { dtype: "int64" }), "float32"), [2 ** 40]],
  ["A2", "uint32", mul(tensor([3], { dtype: "uint32" }), 2), [6]],
])("the %s refuses %s up front, or falls back when asked", async (product, word, graph, expected) => {
  configure({ soc: SOCS[product] });
  const [strict, lenient] = [await open(), await open({ fallback: reference() })];
  const { calls } = report();
  await expect(strict.evaluate(graph)).rejects.toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringContaining(word),
  });
  expect(report().calls.aclrtMalloc).toBe(calls.aclrtMalloc);
  expect((await lenient.evaluate(graph)).toArray()).toEqual(expected);
  expect(lenient.explain(graph).kernels.map(({ backend }) => backend)).toEqual(["reference"]);
});

test.each<Refusal>([
  ["310P", "xlogy", xlogy(tensor([0, 2]), 3), near([0, 2 * Math.log(3)])],
  [950, "xlogy", xlogy(tensor([0, 2]), 3), near([0, 2 * Math.log(3)])],
  ["310P", "neg", neg(tensor([0, 2])), [-0, -2]],
  ["310P", "cummax", cummax(tensor([2, 1, 2]), 0).indices, [0, 0, 2]],
  [950, "cummax", cummax(tensor([2, 1, 2], { dtype: "float64" }), 0).indices, [0, 0, 2]],
  ["A3", "cummax of bfloat16", cummax(halves, 0).values, [2, 2]],
  [
    950,
    "cummin of large int32",
    cummin(tensor([2 ** 24, 2 ** 24 + 1], { dtype: "int32" }), 0).values,
    [2 ** 24, 2 ** 24],
  ],
  [
    950,
    "cummax in reverse",
    cummax(tensor([1, 3, 3, 2]), 0, { reverse: true, indexDtype: "int64" }).indices,
    [1n, 1n, 2n, 3n],
  ],
])("the %s computes %s without the operator that it lacks", async (product, _, graph, expected) => {
  configure({ soc: SOCS[product] });
  expect((await traced(await open(), graph)).values).toEqual(expected);
});

test.each([
  [1, 2, 1],
  [3, 5, 2],
  [4, 1, 8],
  [2, 17, 3],
])("without Flip, any axes of [%i, %i, %i] are reversed", async (...shape) => {
  configure({ soc: SOCS["910A"] });
  const [executor, oracle] = [await open(), await open({ backend: reference() })];
  const counting = reshape(
    tensor(Float32Array.from({ length: shape[0] * shape[1] * shape[2] }, (_, at) => at)),
    shape,
  );
  const graphs = [flip(counting, 0), flip(counting, 1), flip(flip(counting, 2), 0)].map((view) =>
    mul(view, 2),
  );
  graphs.push(cummin(counting, 1, { reverse: true }).values);
  for (const graph of graphs)
    expect((await executor.evaluate(graph)).data).toEqual((await oracle.evaluate(graph)).data);
});

test.each([
  ["Ascend910B", "Atlas training"],
  ["Ascend910ProA", "Atlas training"],
  ["Ascend910ProB", "Atlas training"],
  ["Ascend910PremiumA", "Atlas training"],
  ["Ascend910B2C", "Atlas A2"],
  ["Ascend910B4-1", "Atlas A2"],
  ["Ascend910_9599", "Ascend 950"],
  ["Ascend350_354f", "Ascend 350"],
])("an %s is an %s", async (soc, product) => {
  configure({ soc });
  const executor = await open();
  expect(executor.backend.description).toContain(`an ${product}`);
  expect((await traced(executor, cummax(mul(x, 2), 0).values)).values).toEqual([8, 8]);
});

describe("a Cummin that fails its probe", () => {
  const { indices } = cummin(tensor([2, 2, Number.NaN, 1]), 0);

  test.each([
    [
      "takes the first tie",
      () => configure({ miscompiled: "Cummin ties" }),
      /float32.*bool do not use Cummin.* gave/,
    ],
    ["skips NaN", () => configure({ miscompiled: "Cummin NaN" }), /bfloat16 do not use Cummin.* gave/],
    [
      "has no kernel",
      () => inject("aclnnCumminGetWorkspaceSize", 561003),
      /of float32 do not.*kernel not found/,
    ],
  ])("gives way to Cummax if it %s", async (_, arrange, note) => {
    arrange();
    const executor = await open();
    expect(executor.backend.notes).toContainEqual(expect.stringMatching(note));
    expect(await traced(executor, indices)).toEqual({
      values: [0, 1, 2, 2],
      launches: ["aclnnNeg", "aclnnCummax", "aclnnNeg"],
    });
  });

  test("gives way to the fallback where there is no Cummax", async () => {
    configure({ soc: SOCS[950], miscompiled: "Cummin ties" });
    const executor = await open({ fallback: reference() });
    expect(await traced(executor, indices)).toEqual({ values: [0, 1, 2, 2], launches: [] });
  });
});
