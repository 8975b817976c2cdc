import { tensor } from "@opfuse/core";
import { add, allclose, concat, cumsum, exp, full, gt, lt, mul, sum } from "@opfuse/ops";
import { expect, test, vi } from "vitest";
import { expectRejects, expectThrows } from "../../core/test/support.ts";
import { openMock } from "./mock-backend.ts";

const x = tensor([1, 2, 3]);
const valuesOf = async (pending) => (await pending).toArray();

test("a function is traced once for each signature", async () => {
  const { executor } = await openMock();
  const fn = vi.fn((a, factor) => mul(a, factor));
  const scale = executor.compile(fn);
  const ints = tensor([1, 2, 3], { dtype: "int32" });
  const calls = [
    [x, 2, Float32Array.of(2, 4, 6), 1],
    [tensor([0, 0, 1]), 3, Float32Array.of(0, 0, 3), 1],
    [tensor([5]), 2, Float32Array.of(10), 2],
    [ints, 2, Int32Array.of(2, 4, 6), 3],
    [ints, 0.5, Float32Array.of(0.5, 1, 1.5), 4],
    [ints, 1.5, Float32Array.of(1.5, 3, 4.5), 4],
    [x, -1, Float32Array.of(-1, -2, -3), 4],
  ];
  for (const [a, factor, expected, traces] of calls)
    expect([(await scale(a, factor)).data, fn.mock.calls.length]).toEqual([expected, traces]);
});

test("arguments that are equal in the first call need not be in the next", async () => {
  const { executor } = await openMock();
  const blend = executor.compile((a, b, s, t) => add(mul(a, s), add(mul(a, t), b)));
  expect(await valuesOf(blend(x, x, 1, 1))).toEqual([3, 6, 9]);
  expect(await valuesOf(blend(x, tensor([0, 0, 100]), 2, 5))).toEqual([7, 14, 121]);
});

test("arguments may be trees, flags, resident or lazy, and tensors may be closed over", async () => {
  const { executor } = await openMock();
  const run = executor.compile(({ rows: [a], shift }, reverse) => ({
    out: cumsum(add(add(a, x), shift), 0, { reverse }),
  }));
  const resident = await executor.evaluate(x, { resident: true });
  expect((await run({ rows: [resident], shift: 0 }, false)).out.toArray()).toEqual([2, 6, 12]);
  expect((await run({ shift: 1, rows: [mul(x, 2)] }, true)).out.toArray()).toEqual([21, 17, 10]);
  resident.dispose();
  expect(executor.memory().liveBytes).toBe(0);
});

test("a call with a lazy argument is accepted work like any other", async () => {
  const { executor } = await openMock();
  const resident = await executor.evaluate(x, { resident: true });
  const pending = executor.compile((a) => add(a, resident))(mul(x, 2));
  resident.dispose();
  const closing = executor.dispose();
  expect(await valuesOf(pending)).toEqual([3, 6, 9]);
  await closing;
});

test("lazy arguments keep their places, and leave nothing behind if the call fails", async () => {
  const { executor, hooks } = await openMock();
  const resident = await executor.evaluate(x, { resident: true });
  const join = executor.compile((a, b, c) => concat([c, b, a], 0));
  const call = () => join(mul(resident, 2), x, mul(resident, 3));
  expect(await valuesOf(call())).toEqual([3, 6, 9, 1, 2, 3, 2, 4, 6]);
  for (let failing of [0, 1]) {
    hooks.run = () => failing-- === 0 && Promise.reject(new Error("device hung"));
    await expectRejects(call(), "DEVICE", "device hung");
  }
  resident.dispose();
  expect(executor.memory().liveBytes).toBe(0);
});

test("a number is checked against its dtype at each call, and comparisons just answer", async () => {
  const { executor } = await openMock();
  const bytes = tensor([0, 255], { dtype: "uint8" });
  const shift = executor.compile((by) => add(bytes, by));
  expect(await valuesOf(shift(1))).toEqual([1, 0]);
  await expectRejects(shift(256), "DTYPE", "256", "uint8");
  const compare = executor.compile((limit) => [lt(bytes, limit), gt(limit, bytes)]);
  for (const [limit, expected] of [
    [255, [true, false]],
    [256, [true, true]],
    [-1, [false, false]],
  ])
    expect((await compare(limit)).map((each) => each.toArray())).toEqual([expected, expected]);
});

test("a number may be a fill value or a tolerance", async () => {
  const { executor } = await openMock();
  const near = executor.compile((value, atol) => allclose(full([3], value), x, { atol }));
  expect([(await near(2, 1)).item(), (await near(3, 1)).item(), (await near(3, 2)).item()]).toEqual([
    true,
    false,
    true,
  ]);
});

test("a number cannot be inspected while tracing", async () => {
  const { executor } = await openMock();
  await expectRejects(executor.compile((a, n) => mul(a, n * 2))(x, 1), "DTYPE", "close over");
  await expectRejects(executor.compile((a, dim) => cumsum(a, dim))(x, 0), "SHAPE", "a Scalar");
});

test("run takes evaluate's options, over the defaults given to compile", async () => {
  const { executor } = await openMock();
  const total = executor.compile((a) => sum(a), { resident: true });
  expect((await (await total(x)).read()).item()).toBe(6);
  expect((await total.run([x], { resident: false })).item()).toBe(6);
  const out = new Float32Array(1);
  await total.run([x], { out });
  expect(out[0]).toBe(6);
  await expect(total.run([x], { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
});

test("misuse is named", async () => {
  const { executor } = await openMock();
  expectThrows(() => executor.compile(x), "CONFIG", "function");
  expectThrows(() => executor.compile(exp, { out: [] }), "CONFIG", "resident");
  await expectRejects(executor.compile(exp)(new Float32Array(1)), "DTYPE", "Float32Array", "tensor()");
  await expectRejects(executor.compile(exp).run(x), "CONFIG", "as an array");
  await expectRejects(executor.compile(async (a) => a)(x), "DTYPE", "a Promise");

  const leaked = [];
  await executor.compile((a, n) => leaked.push(a, n) && a)(x, 1);
  for (const argument of leaked)
    await expectRejects(executor.evaluate(mul(x, argument)), "CONFIG", "outside that function");
});
