import { tensor } from "@opfuse/core";
import { expect, test } from "vitest";
import * as ops from "../src/index.ts";
import { expectThrows, valuesOf } from "./support.ts";

const x = tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
const [pair, point, empty] = [tensor([1, 2]), tensor(1), tensor([], { shape: [3, 0] })];
const [flags, index] = [tensor([true]), tensor([[0n]])];
const tall = ops.broadcastTo(point, [70_000, 1]);

test.each([
  ["mul", [x, pair], "SHAPE", "[2, 3] and [2] do not broadcast"],
  ["mul", [tall, ops.transpose(tall, 0, 1)], "LIMIT", "[70000, 70000]"],
  ["mul", [x], "DTYPE", "undefined"],
  ["mul", [x, "2"], "DTYPE", '"2"'],
  ["exp", [[1, 2]], "DTYPE", "tensor()"],
  ["exp", [ops.cummax(x, 0)], "DTYPE", ".values"],
  ["exp", [x, { precision: "best" }], "CONFIG", '"intrinsic", "high"'],
  ["exp", [x, { precison: "high" }], "CONFIG", "Valid keys: precision"],
  ["neg", [flags], "DTYPE", "bool"],
  ["where", [x, x, x], "DTYPE", "float32, not bool"],
  ["clamp", [x], "CONFIG", "both bounds"],
  ["cummax", [x, 2], "SHAPE", "from -2 to 1"],
  ["cummax", [x, -3], "SHAPE", "dim -3"],
  ["cummax", [x, 0.5], "SHAPE", "dim 0.5"],
  ["cummax", [x], "SHAPE", "dim undefined"],
  ["cummax", [point, 1], "SHAPE", "from -1 to 0"],
  ["cummax", [empty, 2], "SHAPE", "[3, 0]"],
  ["cummax", [x, 0, { indexDtype: "int16" }], "CONFIG", '"int32", "int64"'],
  ["cumsum", [x, 0, { reverse: 1 }], "CONFIG", "true or false"],
  ["sum", [x, [0, -2]], "SHAPE", "twice"],
  ["sum", [x, 0, { keepdim: true }], "CONFIG", "keepDims"],
  ["sum", [x, 0, { dtype: "long" }], "DTYPE", '"long"'],
  ["argmax", [x, [0, 1]], "SHAPE", "[0, 1]"],
  ["amax", [empty, 1], "SHAPE", "no elements"],
  ["argmin", [empty], "SHAPE", "no elements"],
  ["equal", [x, 1], "DTYPE", "expected a tensor"],
  ["allclose", [x, pair], "SHAPE", "do not broadcast"],
  ["allclose", [x, x, { rtol: -1 }], "CONFIG", "not negative"],
  ["cast", [x, "half"], "DTYPE", "float16"],
  ["reshape", [x, [4]], "SHAPE", "product is 6"],
  ["reshape", [x, [4, -1]], "SHAPE", "[4, -1]"],
  ["reshape", [x, [-1, -1]], "SHAPE", "[-1, -1]"],
  ["reshape", [empty, [0, -1]], "SHAPE", "[0, -1]"],
  ["reshape", [point, new Array(9).fill(1)], "LIMIT", "rank 9"],
  ["transpose", [x, 0, 2], "SHAPE", "dim 2"],
  ["permute", [x, [0]], "SHAPE", "each of its 2 axes"],
  ["permute", [x, [1, 1]], "SHAPE", "twice"],
  ["slice", [x, 0, { step: -1 }], "SHAPE", "flip()"],
  ["slice", [x, 0, { end: 1 }], "CONFIG", "start, stop, step"],
  ["slice", [point, 0], "SHAPE", "no axis"],
  ["flip", [x, 5], "SHAPE", "dim 5"],
  ["broadcastTo", [x, [3]], "SHAPE", "[2, 3]"],
  ["gather", [x, 0, x], "DTYPE", "the index is float32"],
  ["gather", [pair, 0, index], "SHAPE", "same rank"],
  ["gather", [empty, 1, index], "SHAPE", "size 0"],
  ["concat", [[], 0], "SHAPE", "at least one"],
  ["concat", [[x, pair], 0], "SHAPE", "[2, 3] and [2]"],
  ["arange", [-1], "SHAPE", "-1"],
  ["arange", [300, { dtype: "uint8" }], "DTYPE", "299"],
  ["arange", [2 ** 31], "LIMIT", "2147483648"],
  ["full", [[2], 1e-300], "DTYPE", "float64"],
  ["full", [[2], point], "DTYPE", "broadcastTo"],
])("%s throws while the graph is built (row %#)", (name, args, code, fragment) => {
  expectThrows(() => ops.builtins.get(name)(...args), code, `${name}:`, fragment);
});

test("clamp takes either bound alone", async () => {
  expect(await valuesOf(ops.clamp(pair, 1.5))).toEqual([1.5, 2]);
  expect(await valuesOf(ops.clamp(pair, undefined, 1.5))).toEqual([1, 1.5]);
});

test("a graph is not changed by editing the lists that built it", async () => {
  const [dims, shape, parts] = [
    [1, 0],
    [3, 2],
    [pair, pair],
  ];
  const built = [ops.permute(x, dims), ops.reshape(x, shape), ops.concat(parts, 0)];
  for (const list of [dims, shape, parts]) list.reverse().pop();
  expect((await Promise.all(built.map(valuesOf))).map(String)).toEqual([
    "1,4,2,5,3,6",
    "1,2,3,4,5,6",
    "1,2,1,2",
  ]);
});

test("a slice past either end is empty", async () => {
  expect(await valuesOf(ops.slice(x, 1, { start: 7 }))).toEqual([[], []]);
  expect(await valuesOf(ops.slice(x, 0, { stop: -9 }))).toEqual([]);
});
