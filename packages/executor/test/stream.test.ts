import { setTimeout } from "node:timers/promises";
import { reference } from "@opfuse/backend-reference";
import { tensor } from "@opfuse/core";
import * as o from "@opfuse/ops";
import { afterAll, describe, expect, test } from "vitest";
import { createExecutor } from "../src/index.js";
import { decodeState, encodeState } from "../src/stream/saving/format.js";
import { hold, openMock } from "./mock-backend.js";

const executor = await createExecutor({ backend: reference() });
afterAll(() => executor.dispose());

const vector = (...values) => tensor(values, { dtype: "float64" });
const ones = (...shape) => tensor(new Float32Array(shape.reduce((a, b) => a * b)).fill(1), { shape });
const plain = (tree) => Object.fromEntries(Object.entries(tree).map(([name, x]) => [name, x.toArray()]));
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });

function drawdown(price) {
  const fall = o.sub(o.div(price, o.cummax(price, 0).values), 1);
  return { fall, worst: o.amin(fall, 0) };
}

test("a push gives its own rows, and reductions of all so far", async () => {
  await using stream = executor.stream(drawdown);
  expect(plain(await stream.push(vector(4, 8, 6)))).toEqual({ fall: [0, 0, -0.25], worst: -0.25 });
  expect(plain(await stream.push(vector(4)))).toEqual({ fall: [-0.5], worst: -0.5 });
  expect(plain(await stream.push(vector()))).toEqual({ fall: [], worst: -0.5 });
  expect(plain(await stream.push(vector(16, 12)))).toEqual({ fall: [0, -0.25], worst: -0.5 });
});

test("later pushes leave alone a resident result that was also the state", async () => {
  await using stream = executor.stream((x) => o.amax(x, 0));
  const kept = [];
  for (let value = 1; value <= 12; value++) {
    const resident = value % 6 === 0;
    const result = await stream.push(vector(value), { resident });
    if (resident) kept.push(result);
  }
  expect(await Promise.all(kept.map(async (each) => (await each.read()).item()))).toEqual([6, 12]);
});

test("before any row, a reduction gives what an empty group gives", async () => {
  const last = o.defineReduction({
    name: "last",
    identity: [7],
    combine: (_, later) => later,
    needsElements: true,
  });
  const reductions = {
    sum: o.sum,
    prod: o.prod,
    mean: o.mean,
    amax: o.amax,
    argmin: o.argmin,
    std: o.std,
    logsumexp: o.logsumexp,
    all: o.all,
    last,
  };
  await using stream = executor.stream((x) =>
    Object.fromEntries(Object.entries(reductions).map(([name, reduce]) => [name, reduce(x, 0)])),
  );
  expect(plain(await stream.push(vector()))).toEqual({
    sum: 0,
    prod: 1,
    mean: NaN,
    amax: NaN,
    argmin: -1,
    std: NaN,
    logsumexp: -Infinity,
    all: true,
    last: NaN,
  });
  expect(plain(await stream.push(vector(3)))).toMatchObject({ amax: 3, argmin: 0, last: 3 });
});

test("it takes trees, numbers, lazy and resident tensors, and evaluate's options", async () => {
  const weights = vector(1, 10);
  await using stream = executor.stream(({ x }, scale) => o.cumsum(o.mul(o.matmul(x, weights), scale), 0));
  const row = tensor([[1, 2]], { dtype: "float64" });
  using resident = await executor.evaluate(row, { resident: true });
  const out = new Float64Array(1);
  expect((await stream.push({ x: row }, 1)).toArray()).toEqual([21]);
  expect((await stream.push({ x: o.neg(row) }, 0.5)).toArray()).toEqual([10.5]);
  expect((await stream.push({ x: resident }, 2, { out })).data).toBe(out);
  using kept = await stream.push({ x: row }, 1, { resident: true });
  expect([out[0], (await kept.read()).toArray()]).toEqual([52.5, [73.5]]);
});

test("a mistyped option is refused, and an object that the function reads is its argument", async () => {
  await using stream = executor.stream(drawdown);
  for (const options of [{ residnet: true }, { resident: true, sginal: undefined }])
    await expect(stream.push(vector(9), options)).rejects.toMatchObject(
      failure("CONFIG", /push: unknown key/),
    );
  expect(plain(await stream.push(vector(4, 2)))).toEqual({ fall: [0, -0.5], worst: -0.5 });

  await using scaled = executor.stream((x, { factor = 1 } = {}) => o.mul(x, factor));
  expect((await scaled.push(vector(1, 2), { factor: 3 })).toArray()).toEqual([3, 6]);
});

test("pushes that are not awaited take effect in order", async () => {
  await using stream = executor.stream((x) => o.cumsum(x, 0));
  const pushes = [1, 2, 3, 4].map((value) => stream.push(vector(value)));
  const state = stream.save();
  expect((await Promise.all(pushes)).map((sum) => sum.item())).toEqual([1, 3, 6, 10]);
  expect(decodeState(await state).rows).toBe(4);
});

test("a push takes its arguments as they were when it was called", async () => {
  await using stream = executor.stream(({ x }) => o.cumsum(x, 0));
  const batch = { x: vector(1) };
  const first = stream.push(batch);
  batch.x = vector(10);
  expect((await Promise.all([first, stream.push(batch)])).map((x) => x.toArray())).toEqual([[1], [11]]);
});

test.each(["synchronize", "dispose"])("the executor's %s waits for pushes", async (method) => {
  await using own = await createExecutor({ backend: reference() });
  const stream = own.stream((x) => o.cumsum(x, 0));
  const out = new Float64Array(1);
  const pushes = [stream.push(vector(2)), stream.push(vector(3), { out })];
  await own[method]();
  expect(out[0]).toBe(5);
  await Promise.all(pushes);
});

test.each([1, 5])("after %i pushes, one does not pass the call that writes its batch", async (pushes) => {
  const { executor: own, hooks } = await openMock();
  await using stream = own.stream((x) => o.cumsum(x, 0));
  const out = new Float64Array(1);
  const batch = tensor(out, { copy: false });
  for (let push = 0; push < pushes; push++) await stream.push(batch);
  hooks.prepare = () => setTimeout(20);
  const [, sums] = await Promise.all([own.evaluate(o.neg(vector(7)), { out }), stream.push(batch)]);
  expect(sums.toArray()).toEqual([-7]);
});

test("a gather whose index has its rows on another axis than its source is refused", async () => {
  await using stream = executor.stream((x, index) => o.gather(x, 1, o.unsqueeze(index, 0)));
  await expect(stream.push(ones(1, 2), tensor([0], { dtype: "int32" }))).rejects.toMatchObject(
    failure("UNSUPPORTED", /gather/),
  );
});

test("half types keep their state in full precision", async () => {
  await using stream = executor.stream((x) => o.sum(x, 0));
  const half = (value) => tensor([value], { dtype: "float16" });
  await stream.push(half(2048));
  await stream.push(half(1));
  expect((await stream.push(half(1))).item()).toBe(2050);
});

describe("what cannot stream is refused at the first push", () => {
  const four = ones(4, 1);
  test.each([
    [/^mean .*later rows/, (x) => o.sub(x, o.mean(x, 0))],
    [/^amax /, (x) => o.cumsum(o.div(x, o.add(o.amax(x), 1)), 0)],
    [/^select /, (x) => o.div(x, o.select(x, 0, -1))],
    [/^sort /, (x) => o.sort(x, 0).values],
    ...[o.argsort, o.softmax, o.logSoftmax, o.layerNorm, o.rmsNorm].map((op) => [
      new RegExp(`^${op.op.name} `),
      (x) => op(x, 0),
    ]),
    [/^median /, (x) => o.median(x, 0, { by: { ids: o.cast(o.select(x, 1, 0), "int32"), count: 2 } })],
    [/^median /, (x) => o.median(x, 0)],
    [/^rank /, (x) => o.rank(x, 0)],
    [/^topk /, (x) => o.topk(x, 2, 0).values],
    [/^matmul /, (x) => o.matmul(o.transpose(x, 0, 1), x)],
    [/^gather /, (x) => o.gather(x, 0, o.cast(x, "int32"))],
    [/^cumsum .*reverse/, (x) => o.cumsum(x, 0, { reverse: true })],
    [/^shift .*by -1/, (x) => o.shift(x, 0, -1)],
    [/^flip /, (x) => o.flip(x, 0)],
    [/diff .*Use shift/, (x) => o.diff(x, 0)],
    [/^slice/, (x) => o.slice(x, 0, { stop: 2 })],
    [/^concat/, (x) => o.concat([x, x], 0)],
    [/^reshape /, (x) => o.reshape(o.transpose(x, 0, 1), [-1])],
    [/^argmax /, (x) => o.argmax(o.transpose(x, 0, 1))],
    [/number of rows.*div/, (x) => o.div(o.sum(x), x.shape[0])],
    [/number of rows.*arange/, (x) => o.arange(x.shape[0])],
    [/number of rows.*random/, (x) => o.add(x, o.rand(x.shape, { seed: 1 }))],
    [/number of rows/, (x) => o.mul(x, four)],
    [/number of rows/, (x) => o.mul(x, ones(x.shape[0], 1))],
    [/number of rows/, (x) => o.rollingSum(x, 0, x.shape[0])],
    [/number of rows/, (x) => o.slice(x, 0, { stop: 100_000 })],
    [/number of rows/, (x) => (x.shape[0] > 1e6 ? o.neg(x) : o.abs(x))],
  ])("%s", async (message, fn) => {
    await expect(executor.stream(fn).push(ones(4, 2))).rejects.toMatchObject(failure("UNSUPPORTED", message));
  });

  test("but the same ops stream along another axis", async () => {
    const fn = (x) =>
      o.softmax(o.sub(o.flip(o.sort(o.cumsum(x, 0), 1).values, 1), o.median(x, 1, { keepDims: true })), 1);
    const rows = [
      [3, 1, 2],
      [0, 5, 1],
      [2, 2, -4],
    ];
    await using stream = executor.stream(fn);
    const pushed = await Promise.all(rows.map((row) => stream.push(tensor([row]))));
    expect(pushed.flatMap((each) => each.toArray())).toEqual(
      (await executor.evaluate(fn(tensor(rows)))).toArray(),
    );
  });

  test("and a mistake in the function is named with the batch's own sizes", async () => {
    const push = executor.stream((x) => o.add(x, ones(3))).push(ones(4, 2));
    await expect(push).rejects.toMatchObject(failure("SHAPE", /\[4, 2\]/));
  });
});

describe("a push that fails leaves the state as it was", () => {
  const totals = (x, ids) => o.sum(o.rollingSum(x, 0, 2, { minCount: 1 }), 0, { by: { ids, count: 2 } });
  const ids = (...values) => tensor(values, { dtype: "int32" });

  test.each([
    ["SHAPE", /out of range/, [vector(1), ids(2)]],
    ["SHAPE", /same number of rows/, [vector(1, 2), ids(0)]],
    ["SHAPE", /same number of rows/, [tensor(1), ids(0)]],
    ["SHAPE", /only in their number of rows/, [tensor([[1, 2]], { dtype: "float64" }), ids(0)]],
    ["DTYPE", /float32.* was float64/, [tensor([1]), ids(0)]],
    ["CONFIG", /signal/, [vector(1), ids(0), { signal: 1 }]],
  ])("%s %s", async (code, message, args) => {
    await using stream = executor.stream(totals);
    for (let count = 0; count < 5; count++) await stream.push(vector(1), ids(0));
    const before = await stream.save();
    await expect(stream.push(...args)).rejects.toMatchObject(failure(code, message));
    expect(await stream.save()).toEqual(before);
    expect((await stream.push(vector(5), ids(1))).toArray()).toEqual([9, 6]);
  });

  // From the third on, a small push reuses its buffers.
  test.each([0, 1, 4])("when the device fails or it is aborted, after %i pushes", async (pushes) => {
    const { executor: mocked, hooks } = await openMock();
    const stream = mocked.stream((x) => o.cumsum(x, 0));
    for (let count = 0; count < pushes; count++) await stream.push(vector(1));
    hooks.run = () => Promise.reject(new Error("lost"));
    await expect(stream.push(vector(100))).rejects.toMatchObject({ code: "DEVICE" });

    const [gate, controller] = [hold(hooks), new AbortController()];
    const aborted = stream.push(vector(100), { signal: controller.signal });
    await gate.reached;
    controller.abort(new Error("stop"));
    gate.release();
    await expect(aborted).rejects.toThrow("stop");
    await expect(stream.push(vector(100), { signal: controller.signal })).rejects.toThrow("stop");

    expect((await stream.push(vector(1))).item()).toBe(pushes + 1);
    await stream.dispose();
    expect(mocked.memory().liveBytes).toBe(0);
    await expect(stream.push(vector(1))).rejects.toMatchObject({ code: "DISPOSED" });
  });
});

test.each([1, 40_000])(
  "a push of %i rows costs the same after many, and its state stays on the device",
  async (rows) => {
    const moves = { write: 0, read: 0 };
    const inner = await reference().open();
    const counted =
      (name) =>
      (...args) => {
        moves[name]++;
        return inner[name](...args);
      };
    const { executor: mocked, stats } = await openMock({ write: counted("write"), read: counted("read") });
    const stream = mocked.stream((x) => o.amax(o.shift(o.cumsum(x, 0), 0, 2, { fill: 0 }), 0));
    const cost = async () => {
      const before = { ...stats, ...moves };
      await stream.push(ones(rows));
      const now = { ...stats, ...moves };
      return {
        ...Object.fromEntries(
          ["compiled", "launched", "write", "read"].map((key) => [key, now[key] - before[key]]),
        ),
        held: mocked.memory().liveBytes,
      };
    };
    for (let count = 0; count < 5; count++) await cost();
    const early = await cost();
    expect(early).toMatchObject({ compiled: 0, write: 1, read: 1 });
    for (let count = 0; count < 3; count++) expect(await cost()).toEqual(early);
  },
);

describe("past 2^31 rows", () => {
  /** The stream that `first` and then so many rows that changed nothing would have left. */
  async function after(rows, fn, first) {
    await using stream = executor.stream(fn);
    await stream.push(first);
    const saved = decodeState(await stream.save());
    return executor.stream(fn, { state: encodeState({ ...saved, rows }) });
  }

  test("values and means go on", async () => {
    const fn = (x) => ({ ...drawdown(x), mean: o.mean(x, 0), recent: o.rollingSum(x, 0, 2) });
    await using stream = await after(2 ** 33 - 1, fn, vector(2 ** 33, 2 ** 33));
    expect(plain(await stream.push(vector(0)))).toEqual({
      fall: [-1],
      worst: -1,
      mean: 2,
      recent: [2 ** 33],
    });
  });

  test("a count that only says whether there was any value does not wrap round to 0", async () => {
    await using stream = executor.stream((x) => o.amax(x, 0, { skipNaN: true }));
    await stream.push(ones(5));
    const [[, count]] = decodeState(await stream.save()).carries;
    expect([count.dtype, count.item()]).toEqual(["int32", 1]);
  });

  const counting = o.defineReduction({
    name: "counting",
    identity: [0],
    combine: (a) => a,
    finish: (_, { count }) => count,
    commutative: true,
  });
  test.each([
    ["argmax", 2 ** 31 - 1, -1, (x) => o.argmax(x, 0)],
    ["cummax", 2 ** 31 - 1, -1, (x) => o.cummax(x, 0).indices],
    ["counting", 2 ** 31 - 1, 0, (x) => counting(x, 0)],
    ["rollingArgmax", 2 ** 24, -1, (x) => o.rolling(o.argmax)(x, 0, 1)],
  ])("%s is a LIMIT error past %i", async (name, most, offset, fn) => {
    await using stream = await after(most - 1, fn, tensor([1]));
    expect((await stream.push(tensor([2]))).item()).toBe(most + offset);
    await expect(stream.push(tensor([3]))).rejects.toMatchObject(failure("LIMIT", name));
  });
});
