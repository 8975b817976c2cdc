// Ops and attributes that are newer than the backend must be refused, so that their bodies or the fallback run.
import { reference } from "@opfuse/backend-reference";
import { type Attrs, type Op, type Tensor, tensor } from "@opfuse/core";
import { createOp } from "@opfuse/core/internal";
import {
  add,
  allclose,
  amax,
  bitwiseXor,
  cummax,
  cumsum,
  exp,
  floor,
  gather,
  linearRecurrence,
  logsumexp,
  rollingSum,
  shift,
  softmax,
  sum,
  tanh,
  variance,
  xlogy,
} from "@opfuse/ops";
import { expect, onTestFinished, test } from "vitest";
import { npu } from "../src/index.js";
import { install, near, open, traced, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();

const values = (...dtypes: ("float32" | "int32")[]) => dtypes.map((dtype) => ({ dtype, shape: [1] }));
const [F, I] = ["float32", "int32"] as const;

const KNOWN = [
  { op: exp.op, attrs: { precision: "high" }, inputs: values(F), outputs: values(F) },
  { op: add.op, attrs: {}, inputs: values(F, F), outputs: values(F) },
  { op: xlogy.op, attrs: {}, inputs: values(F, F), outputs: values(F) },
  { op: cumsum.op, attrs: { dim: 0, reverse: true }, inputs: values(F), outputs: values(F) },
  { op: cummax.op, attrs: { dim: 0, indexDtype: "int32" }, inputs: values(F), outputs: values(F, I) },
  { op: sum.op, attrs: { dims: [0] }, inputs: values(F), outputs: values(F) },
  { op: logsumexp.op, attrs: { dims: [0] }, inputs: values(F), outputs: values(F) },
  { op: gather.op, attrs: { dim: 0 }, inputs: values(F, I), outputs: values(F) },
];

test("an op is known by its identity or its primitive, and only with attributes that are known", async () => {
  const backend = await npu().open();
  onTestFinished(() => backend.dispose());
  for (const node of KNOWN) {
    const withOp = (fields: Partial<Op>) =>
      backend.supports({ ...node, op: createOp({ ...node.op, ...fields }) });
    const withAttrs = (attrs: Attrs) => backend.supports({ ...node, attrs: { ...node.attrs, ...attrs } });
    expect(
      {
        itself: backend.supports(node),
        namesake: withOp({ primitive: undefined }),
        newPrimitive: withOp({ primitive: "bitcast" }),
        newAttribute: withAttrs({ skipNaN: true }),
        newChoice: withAttrs({ precision: "exact" }),
      },
      node.op.name,
    ).toEqual({ itself: true, namesake: false, newPrimitive: false, newAttribute: false, newChoice: false });
  }
});

const x = tensor([1, 2, 4]);
const gappy = tensor([1, Number.NaN, 4]);
const int32 = (value: number) => tensor([value], { dtype: "int32" });

test.each<[string, Tensor, unknown[]]>([
  ["sum with skipNaN", sum(gappy, 0, { skipNaN: true }), [5]],
  ["amax with skipNaN", amax(gappy, 0, { skipNaN: true }), [4]],
  ["cummax with skipNaN", cummax(gappy, 0, { skipNaN: true }).values, [1, Number.NaN, 4]],
  ["cumsum with starts", cumsum(x, 0, { starts: tensor([false, true, false]) }), [1, 2, 6]],
  ["bitwiseXor", bitwiseXor(int32(6), 3), [5]],
  ["variance", variance(x, 0), near([7 / 3])],
  ["rollingSum", rollingSum(x, 0, 2), [Number.NaN, 3, 6]],
  ["linearRecurrence", linearRecurrence(2, x, 0), [1, 4, 12]],
])("%s is refused, and runs on the fallback", async (_, graph, expected) => {
  install(WITHOUT_COMPILER);
  await expect((await open()).evaluate(graph)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  expect((await traced(await open({ fallback: reference() }), graph)).values).toEqual(expected);
});

test.each<[string, Tensor, unknown[]]>([
  ["shift", shift(x, 0, 1), [Number.NaN, 1, 2]],
  ["softmax", softmax(tensor([-1e9, -1e9]), 0), [0.5, 0.5]],
  [
    "allclose of large integers",
    allclose(int32(20_000_001), int32(20_000_000), { rtol: 0, atol: 0 }),
    [false],
  ],
  ["floor", floor(tensor([-1.5, 2.5])), [-2, 2]],
])("%s runs on the card, from its parts", async (_, graph, expected) => {
  install(WITHOUT_COMPILER);
  expect((await traced(await open(), graph)).values).toEqual(expected);
});

test("tanh does not fall as it nears 1", async () => {
  const rising = tensor(Float32Array.from({ length: 2000 }, (_, at) => 8.66 + at * 1e-5));
  const { data } = await (await open()).evaluate(tanh(rising));
  expect(data).toEqual(data.toSorted());
  expect(data[0]).toBeCloseTo(Math.tanh(8.66), 6);
});
