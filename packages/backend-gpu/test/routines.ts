// The GPU's routines against the reference, at sizes on each side of a run, a part and a block.
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import { sizeOf } from "@opfuse/core/internal";
import { createExecutor } from "@opfuse/executor";
import {
  cast,
  flip,
  indexSelect,
  matmul,
  scatterAdd,
  searchsorted,
  slice,
  sort,
  topk,
  transpose,
} from "@opfuse/ops";
import { expect, test } from "vitest";

const SPECIAL = [Number.NaN, -0, 0, Infinity, -Infinity, 1e-42, -1e-42, -Number.NaN];

const scattered = (n) => Math.imul(n + 1, 0x9e3779b1) >>> 8;

/** With many ties. */
function drawn(shape, dtype, range = 97) {
  const elementAt = (n) => {
    const whole = (scattered(n) % range) - (range >> 1);
    if (dtype.endsWith("int64"))
      return BigInt[dtype === "int64" ? "asIntN" : "asUintN"](64, BigInt(whole) << 29n);
    if (dtype.endsWith("int32")) return dtype === "int32" ? whole : whole >>> 0;
    return n % 7 === 3 ? SPECIAL[scattered(n) % SPECIAL.length] : whole / 8;
  };
  return tensor(
    Array.from({ length: sizeOf(shape) }, (_, n) => elementAt(n)),
    { dtype, shape },
  );
}

/** Sums of these are exact in any order. */
const small = (shape, dtype) =>
  tensor(
    Array.from({ length: sizeOf(shape) }, (_, n) => (scattered(n) % 7) - 3),
    { dtype, shape },
  );

export function testRoutines(open, floats) {
  async function expectAsReference(tensors) {
    await using truth = await createExecutor({ backend: reference() });
    const [found, wanted] = [await (await open()).evaluate(tensors), await truth.evaluate(tensors)];
    for (const [n, { data }] of found.entries()) expect([n, data]).toEqual([n, wanted[n].data]);
  }
  const partsOf = ({ values, indices }) => [values, indices];

  test("sorts lines of any length, and keeps their first k", async () => {
    const lengths = [1, 2, 7, 8, 9, 16, 17, 33, 100, 128, 129, 1500];
    await expectAsReference(
      lengths.flatMap((length) => {
        const x = drawn([3, length], "float32");
        const ks = [1, 5, 8, 9, 50, length - 1].filter((k) => k >= 1 && k <= length);
        return [sort(x, 1), ...ks.map((k) => topk(x, k, 1))].flatMap(partsOf);
      }),
    );
  });

  test.each(["float32", "float64", "int32", "uint32", "int64", "uint64"])("orders %s", async (dtype) => {
    const x = drawn([2, 70, 3], dtype);
    const { values } = sort(drawn([2, 31, 3], dtype, 41), 1);
    const last = (y) => transpose(y, 1, 2);
    await expectAsReference([
      ...partsOf(sort(flip(x, 1), 1, { descending: true })),
      searchsorted(last(values), last(x), { right: dtype.endsWith("64") }),
    ]);
  });

  test("blames a bad index on the op that was given it", async () => {
    const [executor, x, index] = [
      await open(),
      small([4], "float32"),
      tensor([1, 4, 0, 0], { dtype: "int32" }),
    ];
    await expect(executor.evaluate(indexSelect(x, 0, index))).rejects.toThrow(/^indexSelect: index 4/);
    await expect(executor.evaluate(scatterAdd(x, 0, index, x))).rejects.toThrow(/scatterAdd.*: index 4/);
  });

  test.each(floats)("multiplies %s, in blocks and in parts", async (dtype) => {
    const product = ([batch, m, k, n]) => matmul(small([batch, m, k], dtype), small([k, n], dtype));
    const square = small([9, 9], dtype);
    const sizes = [
      [1, 4, 4, 4],
      [3, 5, 64, 7],
      [2, 13, 65, 2],
      [1, 1, 130, 6],
      [2, 3, 4200, 1],
    ];
    const products = [
      ...sizes.map(product),
      matmul(transpose(square, 0, 1), flip(slice(square, 1, { start: 2 }), 0)),
    ];
    await expectAsReference(products.map((y) => cast(y, "int32")));
  });
}
