import { tensor } from "@opfuse/core";
import {
  add,
  concat,
  cummax,
  cumsum,
  defineOp,
  exp,
  matmul,
  median,
  mul,
  neg,
  rank,
  scatterAdd,
  searchsorted,
  sigmoid,
  sort,
  topk,
  xlogy,
} from "@opfuse/ops";
import { expect, test } from "vitest";
import { reference } from "../../backend-reference/src/index.ts";
import { expectRejects, expectThrows } from "../../core/test/support.ts";
import { mock, openMock } from "./mock-backend.ts";

const x = tensor([3, 1, 4]);
const primitivesOnly = { supports: ({ op }) => op.primitive !== undefined };
const placement = (executor, tree) =>
  executor.explain(tree).kernels.map(({ backend, ops }) => `${backend}: ${ops.join(" ")}`);

test("an op is expanded into its body only when the backend refuses it", async () => {
  const tree = xlogy(tensor([0, 0, 2]), tensor([0, Number.NaN, 1]));
  expect(placement((await openMock()).executor, tree)).toEqual(["mock: xlogy"]);
  const { executor } = await openMock(primitivesOnly);
  expect(placement(executor, tree)).toEqual(["mock: eq eq logicalAnd log mul where"]);
  expect((await executor.evaluate(tree)).toArray()).toEqual([0, Number.NaN, 0]);
});

test.each([
  ["an operand", (a) => a, [3, 1, 4]],
  ["a number operand", (_, b) => b, [2, 2, 2]],
  ["a constant", () => 7, [7, 7, 7]],
  ["work on the number alone", (a, b) => add(a, mul(b, b)), [7, 5, 8]],
])("a body may be just %s", async (_, body, expected) => {
  const op = defineOp({ name: "mine", operands: ["a", "b"], body });
  const { executor } = await openMock(primitivesOnly);
  for (const dtype of ["float32", "float16"])
    expect((await executor.evaluate(op(tensor([3, 1, 4], { dtype }), 2))).toArray()).toEqual(expected);
});

test("an op that the backend lacks is UNSUPPORTED, under the name that the user wrote", async () => {
  const { executor } = await openMock({
    supports: ({ op }) => op.primitive !== undefined && op.primitive !== "exp",
  });
  await expectRejects(
    executor.evaluate(cummax(x, 0)),
    "UNSUPPORTED",
    "cummax",
    "float32",
    "mock",
    "fallback",
  );
  expectThrows(() => executor.explain(sigmoid(x)), "UNSUPPORTED", "sigmoid");
  expect((await executor.evaluate(neg(x))).toArray()).toEqual([-3, -1, -4]);
});

test.each([false, true])("a fallback runs it, and explain shows where (in place: %s)", async (borrows) => {
  const fallback = mock({ name: "host", borrows });
  const { executor, stats } = await openMock(primitivesOnly, { fallback });
  const resident = await executor.evaluate(x, { resident: true });
  const { values, indices } = cummax(mul(resident, 2), 0);
  const tree = [add(values, 1), indices, concat([values, x], 0)];
  expect(placement(executor, tree[0])).toEqual(["mock: mul", "host: cummax", "mock: add"]);
  expect(String(executor.explain(tree[0]))).toContain("it runs on host");

  const expected = [
    [7, 7, 9],
    [0, 0, 2],
    [6, 6, 8, 3, 1, 4],
  ];
  expect((await executor.evaluate(tree)).map((each) => each.toArray())).toEqual(expected);
  for (const [at, each] of (await executor.evaluate(tree, { resident: true })).entries())
    expect((await each.read()).toArray()).toEqual(expected[at]);
  await executor.dispose();
  expect([stats, fallback.stats].map(({ buffers, disposed }) => [buffers.size, disposed])).toEqual([
    [0, 1],
    [0, 1],
  ]);
});

test("a concat is whole even if the backend takes only some of its parts", async () => {
  const supports = ({ outputs }) => outputs[0].shape[0] > 1;
  const { executor } = await openMock({ supports }, { fallback: mock({ name: "host" }) });
  expect((await executor.evaluate(neg(concat([x, tensor([9]), x], 0)))).toArray()).toEqual([
    -3, -1, -4, -9, -3, -1, -4,
  ]);
});

test("what neither backend has is still UNSUPPORTED", async () => {
  const refusing = { supports: () => false };
  const { executor } = await openMock(refusing, { fallback: mock({ ...refusing, name: "host" }) });
  await expectRejects(executor.evaluate(exp(x)), "UNSUPPORTED", "mock and host");
});

const ids = tensor([2, 0, 2], { dtype: "int32" });
const square = tensor([
  [1, 2],
  [3, 4],
]);

test.each([
  ["sort", sort(x, 0).values, [1, 3, 4]],
  ["topk", topk(x, 2, 0).indices, [2, 0]],
  ["median", median(x), 3],
  ["rank", rank(x, 0), [2, 1, 3]],
  ["searchsorted", searchsorted(tensor([2, 3.5]), x), [1, 0, 2]],
  ["scatterAdd", scatterAdd(x, 0, ids, x), [4, 1, 11]],
  [
    "matmul",
    matmul(square, square),
    [
      [7, 10],
      [15, 22],
    ],
  ],
  ["cumsum { by }", cumsum(x, 0, { by: { ids, count: 3 } }), [3, 1, 7]],
])(
  "a backend that says yes to everything is not given %s, and a fallback is",
  async (name, tree, expected) => {
    const trusting = { supports: () => true };
    await expectRejects((await openMock(trusting)).executor.evaluate(tree), "UNSUPPORTED", name, "fallback");
    const { executor } = await openMock(trusting, { fallback: reference() });
    expect((await executor.evaluate(tree)).toArray()).toEqual(expected);
  },
);

test("a backend that has only a sort leaves matmul whole, to the fallback", async () => {
  const { executor } = await openMock({ limits: { routines: ["sort"] } }, { fallback: reference() });
  expect(placement(executor, matmul(square, square))).toEqual(["reference: matmul"]);
});
