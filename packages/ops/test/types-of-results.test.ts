import { DTYPES, tensor } from "@opfuse/core";
import { describe, expect, test } from "vitest";
import * as ops from "../src/index.ts";
import { expectThrows, valuesOf } from "./support.ts";

const { add, div, eq, exp, ge, gt, le, lt, mul, ne, sub, xlogy } = ops;
const of = (dtype, data = [1]) => tensor(data, { dtype });

// CANN's promotion table, with its rows in the order of its columns.
const TABLE = `
  bool     uint8    int8     int16    int32    int64    float16 bfloat16 float32 float64
  uint8    uint8    int16    int16    int32    int64    float16 bfloat16 float32 float64
  int8     int16    int8     int16    int32    int64    float16 bfloat16 float32 float64
  int16    int16    int16    int16    int32    int64    float16 bfloat16 float32 float64
  int32    int32    int32    int32    int32    int64    float16 bfloat16 float32 float64
  int64    int64    int64    int64    int64    int64    float16 bfloat16 float32 float64
  float16  float16  float16  float16  float16  float16  float16 float32  float32 float64
  bfloat16 bfloat16 bfloat16 bfloat16 bfloat16 bfloat16 float32 bfloat16 float32 float64
  float32  float32  float32  float32  float32  float32  float32 float32  float32 float64
  float64  float64  float64  float64  float64  float64  float64 float64  float64 float64`
  .trim()
  .split("\n")
  .map((row) => row.trim().split(/ +/));

describe("two tensors", () => {
  test("promote by the table, whatever their rank", () => {
    expect(TABLE[0].map((a) => TABLE[0].map((b) => mul(of(a), of(b, 1)).dtype))).toEqual(TABLE);
  });

  test.each(["uint16", "uint32", "uint64"])("%s combines with itself and with floats only", (dtype) => {
    for (const other of DTYPES) {
      if (other === dtype || other.includes("float")) expect(mul(of(other), of(dtype)).dtype).toBe(other);
      else expectThrows(() => mul(of(other), of(dtype)), "DTYPE", "mul", dtype, other, "Cast");
    }
  });

  test("go to the other's float type, or float32, in float-only ops", () => {
    expect(xlogy(of("int64"), of("float16")).dtype).toBe("float16");
    expect(div(of("uint32"), of("int8")).dtype).toBe("float32");
    expect(exp(of("bool")).dtype).toBe("float32");
  });
});

describe("a number is weak", () => {
  test.each([
    ["float16", 2.5, "float16"],
    ["float64", 2n, "float64"],
    ["int8", 2, "int8"],
    ["uint64", 2n, "uint64"],
    ["int64", 0.5, "float32"],
    ["int32", Infinity, "float32"],
    ["bool", 2, "int32"],
    ["bool", true, "bool"],
  ])("%s with %o gives %s", (dtype, number, expected) => {
    expect([add(of(dtype), number).dtype, add(number, of(dtype)).dtype]).toEqual([expected, expected]);
  });

  test("it is rounded to a half type, except in mul and as a divisor", async () => {
    const x = of("float16", [2 ** -10]);
    expect(await valuesOf(add(x, 2 ** 20))).toEqual([Infinity]);
    expect(await valuesOf(mul(x, 2 ** 20))).toEqual([1024]);
    expect(await valuesOf(div(x, 2 ** -25))).toEqual([32768]);
    expect(await valuesOf(div(2 ** -26, x))).toEqual([0]);
  });

  test("beside float64 and int64 it loses nothing", async () => {
    expect(await valuesOf(mul(of("float64"), 1e-300))).toEqual([1e-300]);
    expect(await valuesOf(add(of("int64"), 2n ** 62n))).toEqual([2n ** 62n + 1n]);
  });

  test.each([
    ["int8", 128],
    ["uint8", -1],
    ["bool", 2 ** 31],
    ["int64", 2n ** 63n],
  ])("%s refuses %o, but can be compared with it", async (dtype, number) => {
    expectThrows(() => sub(of(dtype), number), "DTYPE", "sub", String(number), "does not fit");
    const [x, above] = [of(dtype), number > 0];
    const answers = [
      eq(x, number),
      ne(x, number),
      lt(x, number),
      le(number, x),
      gt(x, number),
      ge(number, x),
    ];
    expect((await Promise.all(answers.map(valuesOf))).flat()).toEqual([
      false,
      true,
      above,
      !above,
      !above,
      above,
    ]);
  });
});

test("index results are int32, and integer totals int64, unless asked otherwise", () => {
  const x = of("uint8");
  const { cummax, argmax, arange, sum, cumsum, cumprod } = ops;
  expect([cummax(x, 0).indices, argmax(x), arange(3)].map(({ dtype }) => dtype)).toEqual([
    "int32",
    "int32",
    "int32",
  ]);
  expect([sum(x), cumsum(x, 0), cumprod(x, 0)].map(({ dtype }) => dtype)).toEqual([
    "int64",
    "int64",
    "int64",
  ]);
  expect(cummax(x, 0, { indexDtype: "int64" }).indices.dtype).toBe("int64");
  expect(sum(x, 0, { dtype: "int16" }).dtype).toBe("int16");
});
