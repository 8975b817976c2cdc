import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { DTYPES, fromBytes, isTensor, tensor } from "../src/index.ts";
import { detach, expectThrows } from "./support.ts";

const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

describe("tensor", () => {
  test.each([
    [2.5, "float32", []],
    [
      [
        [1, 2, 3],
        [4, 5, 6],
      ],
      "float32",
      [2, 3],
    ],
    [[2n ** 62n + 1n], "int64", [1]],
    [[true, false], "bool", [2]],
    [[], "float32", [0]],
    [[[], []], "float32", [2, 0]],
    [[Number.NaN, -Infinity, -0], "float32", [3]],
    [nested(8), "float32", new Array(8).fill(1)],
  ])("reads %o as %s %o, and gives it back", (data, dtype, shape) => {
    const x = tensor(data);
    expect([x.dtype, x.shape, x.toArray()]).toEqual([dtype, shape, data]);
  });

  test.each([
    [Int8Array, "int8"],
    [Uint8Array, "uint8"],
    [Uint8ClampedArray, "uint8"],
    [Int16Array, "int16"],
    [Uint16Array, "uint16"],
    [Int32Array, "int32"],
    [Uint32Array, "uint32"],
    [BigInt64Array, "int64"],
    [BigUint64Array, "uint64"],
    [Float32Array, "float32"],
    [Float64Array, "float64"],
  ])("%o keeps its type", (Class, dtype) => {
    const data = Class.from(["3", "100"]);
    expect([tensor(data).dtype, tensor(data).toArray()]).toEqual([dtype, [...data]]);
  });

  test("takes rows that are typed arrays, a Buffer, and arrays from another realm", () => {
    const rows = tensor([Float64Array.of(1e-300), Float64Array.of(2)]);
    expect([rows.dtype, rows.toArray()]).toEqual(["float64", [[1e-300], [2]]]);
    expect(tensor(Buffer.from([1, 2])).toArray()).toEqual([1, 2]);
    expect(tensor(runInNewContext("new Int16Array([7])")).dtype).toBe("int16");
  });

  test("converts by value", () => {
    expect(tensor(Int32Array.of(1, -2), { dtype: "float64" }).data).toEqual(Float64Array.of(1, -2));
    expect(tensor(Float32Array.of(1, -2), { dtype: "float16" }).data).toEqual(Uint16Array.of(0x3c00, 0xc000));
    expect(tensor([1, -2], { dtype: "bfloat16" }).data).toEqual(Uint16Array.of(0x3f80, 0xc000));
    expect(tensor(Uint8Array.of(0, 7), { dtype: "bool" }).data).toEqual(Uint8Array.of(0, 1));
    expect(tensor([true, 2n, -3.9], { dtype: "int64" }).toArray()).toEqual([1n, 2n, -3n]);
  });

  test.each([
    [256, "uint8"],
    [-1, "uint64"],
    [2n ** 63n, "int64"],
    [Number.NaN, "int32"],
  ])("refuses %o as %s", (value, dtype) => {
    expectThrows(() => tensor([value], { dtype }), "DTYPE", String(value), dtype);
  });

  test.each([1e-300, -1e39])(
    "points to float64 rather than lose %d, unless float32 was asked for",
    (value) => {
      expectThrows(() => tensor([1, value]), "DTYPE", String(value), "float64");
      expect(tensor(value, { dtype: "float32" }).item()).toBe(Math.fround(value));
      expect(tensor(value, { dtype: "float64" }).item()).toBe(value);
    },
  );

  test("takes a snapshot, unless it borrows", () => {
    const data = Float32Array.of(1, 2);
    const [snapshot, borrowed] = [tensor(data), tensor(data, { copy: false })];
    data[0] = 9;
    expect([snapshot.toArray(), borrowed.toArray()]).toEqual([
      [1, 2],
      [9, 2],
    ]);
    detach(data);
    expectThrows(() => borrowed.toArray(), "SHAPE", "transferred");
  });

  test("is immutable, and not thenable", async () => {
    const shape = [2, 1];
    const x = tensor([1, 2], { shape });
    shape[0] = 5;
    expect(x.shape).toEqual([2, 1]);
    expect(() => x.shape.push(1)).toThrow(TypeError);
    expect(() => Object.assign(x, { dtype: "int8" })).toThrow(TypeError);
    expect(await x).toBe(x);
    expect([x, { dtype: "float32", shape: [] }].map(isTensor)).toEqual([true, false]);
  });

  test("pipe() puts the tensor first", () => {
    const x = tensor([1]);
    const [first, ...rest] = x.pipe((...args) => args, 2, { reverse: true });
    expect(first).toBe(x);
    expect(rest).toEqual([2, { reverse: true }]);
    expectThrows(() => x.pipe(x), "CONFIG", "a HostTensor", "x.pipe(sum, 0)");
  });

  test("item() needs exactly one element", () => {
    expect(tensor([[true]]).item()).toBe(true);
    expect(tensor(0.1, { dtype: "float16" }).item()).toBe(0.0999755859375);
    expectThrows(() => tensor([1, 2]).item(), "SHAPE", "[2]", "toArray()");
  });

  const cyclic = [];
  cyclic.push(cyclic);

  test.each([
    ["ragged rows", [[1, 2], [3]], undefined, "SHAPE", "data[1] has length 1"],
    ["a number among rows", [[1], 2], undefined, "SHAPE", "data[1] is not an array"],
    ["a row among numbers", [1, [2]], undefined, "SHAPE", "data[1]"],
    ["a hole", new Array(2), undefined, "DTYPE", "data[0] is undefined"],
    ["text", [1, "2"], undefined, "DTYPE", 'data[1] is "2"'],
    ["null", null, undefined, "DTYPE", "null"],
    ["mixed kinds", [1, 2n], undefined, "DTYPE", "Pass a dtype"],
    ["too few elements", [1, 2, 3], { shape: [2, 2] }, "SHAPE", "3 elements do not fit shape [2, 2]"],
    ["a negative size", [1], { shape: [-1] }, "SHAPE", "[-1]"],
    ["a fractional size", [1], { shape: [0.5, 2] }, "SHAPE", "[0.5, 2]"],
    ["rank 9", nested(9), undefined, "LIMIT", "rank 9"],
    ["an array that contains itself", cyclic, undefined, "LIMIT", "rank"],
    ["2^31 elements", [], { shape: [2 ** 16, 2 ** 15] }, "LIMIT", "2147483647"],
    ["an unknown dtype", [1], { dtype: "float" }, "DTYPE", DTYPES.join(", ")],
    ["an unknown option", [1], { type: "int32" }, "CONFIG", "shape, dtype, copy"],
    ["a shape in place of options", [1], [1], "CONFIG", "must be an object"],
    ["a Uint16Array as float16", Uint16Array.of(1), { dtype: "float16" }, "DTYPE", "fromBytes"],
    ["Uint16Array rows as bfloat16", [Uint16Array.of(1)], { dtype: "bfloat16" }, "DTYPE", "fromBytes"],
    ["borrowing a plain array", [1], { copy: false }, "DTYPE", "cannot borrow"],
    [
      "borrowing as another dtype",
      Int32Array.of(1),
      { dtype: "float32", copy: false },
      "DTYPE",
      "cannot borrow",
    ],
  ])("refuses %s", (_, data, options, code, fragment) => {
    expectThrows(() => tensor(data, options), code, "tensor", fragment);
  });
});

describe("fromBytes", () => {
  test("copies little-endian storage from an odd offset", () => {
    const bytes = Uint8Array.of(0xff, 0, 0, 0x80, 0x3f, 0, 0, 0x20, 0xc1);
    const x = fromBytes(bytes.subarray(1), { dtype: "float32", shape: [2, 1] });
    bytes.fill(0);
    expect(x.toArray()).toEqual([[1], [-10]]);
  });

  test("takes half bits, buffers and views", () => {
    const bits = Uint16Array.of(0x3c00, 0x7bff);
    for (const bytes of [bits, bits.buffer, new DataView(bits.buffer)])
      expect(fromBytes(bytes, { dtype: "float16", shape: [2] }).toArray()).toEqual([1, 65504]);
    expect(fromBytes(new SharedArrayBuffer(8), { dtype: "uint64", shape: [] }).item()).toBe(0n);
    expect(fromBytes(Uint8Array.of(0, 200), { dtype: "bool", shape: [2] }).data).toEqual(Uint8Array.of(0, 1));
  });

  test("refuses what does not fit", () => {
    expectThrows(
      () => fromBytes(new Uint8Array(7), { dtype: "float32", shape: [2] }),
      "SHAPE",
      "8 bytes",
      "got 7",
    );
    expectThrows(() => fromBytes([1], { dtype: "uint8", shape: [1] }), "DTYPE", "ArrayBuffer");
    expectThrows(() => fromBytes(new Uint8Array(1), { dtype: "uint8" }), "SHAPE", "not a shape");
    expectThrows(() => fromBytes(new Uint8Array(1)), "DTYPE", "unknown dtype");
  });
});

describe.each([
  [
    "float16",
    0x7c00,
    (bits) => (bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25)),
  ],
  ["bfloat16", 0x7f80, (bits) => new Float32Array(Uint32Array.of(bits << 16).buffer)[0]],
])("every finite %s", (dtype, count, valueOfBits) => {
  const bits = Array.from({ length: count }, (_, index) => index);
  const values = bits.map(valueOfBits);
  const encode = (numbers) => [...tensor(numbers, { dtype }).data];

  test("decodes and encodes exactly", () => {
    expect(fromBytes(Uint16Array.from(bits), { dtype, shape: [count] }).toArray()).toEqual(values);
    expect(encode(values.map((value) => -value))).toEqual(bits.map((each) => each | 0x8000));
  });

  test("rounds once, with ties to even, up to infinity", () => {
    const ties = values.map((value, at) => (value + (values[at + 1] ?? 2 * value - values[at - 1])) / 2);
    expect(encode(ties)).toEqual(bits.map((each) => each + (each % 2)));
    expect(encode(ties.map((tie) => tie * (1 + 2 ** -40)))).toEqual(bits.map((each) => each + 1));
    expect(encode(ties.map((tie) => tie * (1 - 2 ** -40)))).toEqual(bits);
  });
});
