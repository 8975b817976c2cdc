import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { openMock } from "../../executor/test/mock-backend.ts";
import { mul, sum } from "../../ops/src/index.ts";
import { tensor } from "../src/index.ts";
import { detach, expectRejects, expectThrows } from "./support.ts";

const x = tensor([1, 2, 7]);
const lazy = sum(x);
const counting = (shape) =>
  tensor(
    Int32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => index),
    { shape },
  );

describe("toArray", () => {
  test.each([
    [[2 ** 30, 0]],
    [[2 ** 15, 2 ** 15, 0]],
    [[2 ** 27]],
    [[2 ** 26, 1, 1, 1, 1, 1, 1, 1]],
    [[2 ** 15, 2 ** 15]],
  ])("of shape %j is a LIMIT, and so is its JSON", (shape) => {
    // The zeros are never touched, so they take no memory.
    const huge = tensor(new Uint8Array(shape.reduce((a, b) => a * b)), { shape, copy: false });
    expectThrows(() => huge.toArray(), "LIMIT", shape.join(", "), ".data");
    expectThrows(() => JSON.stringify(huge), "LIMIT", "JSON.stringify");
    expect(String(huge).length).toBeLessThan(500);
  });

  test("makes no array for the axes behind an empty one", () => {
    expect(tensor([], { shape: [2, 0, 2 ** 30] }).toArray()).toEqual([[], []]);
  });

  test("checks the rank that it is given", () => {
    expect(x.toArray(1)).toEqual([1, 2, 7]);
    expectThrows(() => x.toArray(2), "SHAPE", "[3]", "rank 1, not 2");
  });
});

describe("JSON", () => {
  const parsed = (value) => JSON.parse(JSON.stringify(value));

  test.each([
    [x, [1, 2, 7]],
    [tensor([[true], [false]]), [[true], [false]]],
    [tensor(1.5, { dtype: "float16" }), 1.5],
    [tensor([5n]), [5]],
    [tensor([0.1], { dtype: "float64" }), [0.1]],
    [tensor([], { shape: [0, 3] }), []],
  ])("of %o has the data, and tensor() takes it back", (given, data) => {
    const { dtype, shape } = given;
    expect(parsed(given)).toEqual({ dtype, shape, data });
    expect(tensor(data, { dtype, shape }).data).toEqual(given.data);
  });

  test("spells out what a JSON number cannot hold", () => {
    expect(parsed(tensor([Number.NaN, -Infinity])).data).toEqual(["NaN", "-Infinity"]);
    expect(parsed(tensor(2n ** 53n + 1n)).data).toBe("9007199254740993");
  });

  test("says why a tensor has no data", () => {
    expect(parsed(lazy)).toEqual({
      dtype: "float32",
      shape: [],
      note: expect.stringContaining("evaluate(x)"),
    });
  });
});

describe("a tensor is no number", () => {
  test.each([(t) => t > 1, (t) => t * 2, (t) => t + 1, (t) => -t, Number, BigInt, Math.exp])("%s", (use) => {
    expectThrows(() => use(tensor(3)), "DTYPE", "x.item()", "mul(x, 2)");
    expectThrows(() => use(lazy), "DTYPE", "(await executor.evaluate(x)).item()", "gt(x, 1)");
  });

  test("in a traced function either", async () => {
    const { executor } = await openMock();
    await expectRejects(executor.compile((a) => mul(a, a * 2))(x), "DTYPE", "mul(x, 2)");
  });
});

describe("printing", () => {
  test.each([
    [x, "HostTensor float32 [3] = [1, 2, 7]"],
    [tensor(0.1), "HostTensor float32 [] = 0.1"],
    [tensor([1 / 3], { dtype: "float64" }), "HostTensor float64 [1] = [0.3333333333333333]"],
    [tensor([[true, false]]), "HostTensor bool [1, 2] = [[true, false]]"],
    [counting([2, 7]), "HostTensor int32 [2, 7] = [[0, 1, 2, …, 4, 5, 6], [7, 8, 9, …, 11, 12, 13]]"],
    [mul(x, 2), "Tensor float32 [3] (not yet evaluated)"],
  ])("%o", (given, text) => {
    expect([String(given), `${given}`, inspect(given), inspect([given], { breakLength: 200 })]).toEqual([
      text,
      text,
      text,
      `[ ${text} ]`,
    ]);
  });

  test("never throws", async () => {
    const { executor } = await openMock();
    const [resident, borrowed] = [await executor.evaluate(x, { resident: true }), new Int8Array(2)];
    const gone = tensor(borrowed, { copy: false });
    resident.dispose();
    detach(borrowed);
    expect(String(resident)).toContain("ResidentTensor float32 [3]");
    expect(String(gone)).toContain("transferred");
  });
});

test.each([
  [".toArray()", (t) => t.toArray()],
  [".item()", (t) => t.item()],
  [".data", (t) => t.data],
])("%s says what to write for a tensor that is not on the host", async (member, read) => {
  const { executor } = await openMock();
  const resident = await executor.evaluate(x, { resident: true });
  expectThrows(() => read(lazy), "DTYPE", `(await executor.evaluate(x))${member}`);
  expectThrows(() => read(resident), "DTYPE", `(await x.read())${member}`);
  await expectRejects(executor.compile(read)(x), "DTYPE", "Return it from the function");
  expect([x, lazy, resident].map((each) => member.match(/\w+/)[0] in each)).toEqual([true, false, false]);
});
