import { tensor } from "@opfuse/core";
import { expect, test } from "vitest";
import { full, select, squeeze, stack, unsqueeze } from "../src/index.ts";
import { expectThrows, valuesOf } from "./support.ts";

const [top, bottom] = [tensor([1, 2, 3]), tensor([4, 5, 6])];
const matrix = stack([top, bottom]);

test("squeeze drops only axes of size 1", () => {
  const x = full([1, 2, 1, 3], 0);
  const shapes = [undefined, 0, 1, -2, [0, 1, 2], []].map((dim) => squeeze(x, dim).shape);
  expect(shapes.map(String)).toEqual(["2,3", "2,1,3", "1,2,1,3", "1,2,3", "2,3", "1,2,1,3"]);
  expect(squeeze(tensor(1), 0).shape).toEqual([]);
});

test("unsqueeze counts axes in its result", () => {
  const shapes = [0, 1, 2, -1, -3].map((dim) => unsqueeze(matrix, dim).shape);
  expect(shapes.map(String)).toEqual(["1,2,3", "2,1,3", "2,3,1", "2,3,1", "1,2,3"]);
  expect(unsqueeze(tensor(1), -1).shape).toEqual([1]);
});

test("select undoes stack, along any axis", async () => {
  expect(await valuesOf(select(matrix, 0, -1))).toEqual([4, 5, 6]);
  expect(await valuesOf(select(matrix, -1, 1))).toEqual([2, 5]);
  expect(await valuesOf(select(stack([top, bottom], -1), 0, 2))).toEqual([3, 6]);
  expect(await valuesOf(select(top, 0, 1))).toBe(2);
  expect(await valuesOf(stack([tensor(1n), tensor(2.5)], 0))).toEqual([1, 2.5]);
});

test("a bad axis, index or shape is named", () => {
  expectThrows(() => squeeze(matrix, 2), "SHAPE", "squeeze:", "dim 2");
  expectThrows(() => unsqueeze(matrix, 3), "SHAPE", "unsqueeze:", "-3 to 2");
  expectThrows(() => unsqueeze(full(Array(8).fill(1), 0), 0), "LIMIT", "unsqueeze:", "rank 9");
  expectThrows(() => select(matrix, 1, 3), "SHAPE", "select:", "index 3", "-3 to 2");
  expectThrows(() => select(tensor(1), 0, 0), "SHAPE", "select:");
  expectThrows(() => stack([top, matrix]), "SHAPE", "stack:", "[3]", "[2, 3]");
  expectThrows(() => stack([]), "SHAPE", "stack:");
  expectThrows(() => stack([tensor(1n), tensor(1, { dtype: "uint32" })]), "DTYPE", "stack:");
});
