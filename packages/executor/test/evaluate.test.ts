import { tensor } from "@opfuse/core";
import { add, cummax, equal, exp, flip, mul, reshape, slice, sum, xlogy } from "@opfuse/ops";
import { describe, expect, test } from "vitest";
import { detach, expectRejects } from "../../core/test/support.ts";
import { hold, openMock } from "./mock-backend.ts";

const x = tensor([1, 2, 3]);

describe.each([false, true])("on a backend that works in place: %s", (borrows) => {
  const open = async () => (await openMock({ borrows })).executor;

  test("nothing runs until evaluate, and then the five ops are one launch", async () => {
    const { executor, stats } = await openMock({ borrows });
    const a = tensor([
      [0, 1],
      [3, 2],
    ]);
    const { values, indices } = cummax(mul(exp(a), xlogy(2, tensor([1, 2, 4, 8], { shape: [2, 2] }))), -1);
    expect([values.shape, indices.dtype, stats.launched]).toEqual([[2, 2], "int32", 0]);

    const out = await executor.evaluate({ values, indices, same: equal(values, a) });
    expect(out.values.data[3]).toBeCloseTo(Math.exp(3) * 2 * Math.log(4), 4);
    expect(out.indices.toArray()).toEqual([
      [0, 1],
      [0, 0],
    ]);
    expect([out.same.item(), stats.launched, executor.memory().liveBytes]).toEqual([false, 1, 0]);
  });

  test("a tree comes back in its own structure", async () => {
    const out = await (await open()).evaluate({
      list: [sum(x), { deep: [mul(x, 2)] }],
      none: [],
      ["__proto__"]: x,
    });
    expect([out.list[0].item(), out.list[1].deep[0].toArray(), out.none]).toEqual([6, [2, 4, 6], []]);
    expect(Object.keys(out)).toEqual(["list", "none", "__proto__"]);
  });

  test("results share no storage with inputs, each other, or later results", async () => {
    const executor = await open();
    const y = mul(x, 2);
    const tree = [x, x, reshape(x, [3, 1]), y, y, mul(x, 2), reshape(y, [1, 3]), slice(y, 0, { stop: 1 })];
    const results = [...(await executor.evaluate(tree)), ...(await executor.evaluate(tree))];
    expect(new Set([x, ...results].map(({ data }) => data.buffer)).size).toBe(17);
    expect(results.slice(0, 8).map(({ data }) => data.join(""))).toEqual([
      "123",
      "123",
      "123",
      "246",
      "246",
      "246",
      "246",
      "2",
    ]);
    expect(results.map(({ shape }) => shape)).toEqual([...tree, ...tree].map(({ shape }) => shape));
  });

  test("a borrowed array is read at every evaluation, until it is transferred", async () => {
    const executor = await open();
    const data = Float32Array.of(0, 1, 2).subarray(1);
    const total = sum(tensor(data, { copy: false }));
    expect((await executor.evaluate(total)).item()).toBe(3);
    data[0] = 10;
    expect((await executor.evaluate(total)).item()).toBe(12);
    detach(data);
    await expectRejects(executor.evaluate(total), "SHAPE", "transferred");
    expect(executor.memory().liveBytes).toBe(0);
  });

  test("out arrays are written, and may cover only part of the tree", async () => {
    const storage = new Float32Array(5).fill(-1);
    const values = storage.subarray(1, 4);
    const out = await (await open()).evaluate(cummax(flip(x, 0), 0), { out: { values } });
    expect(out.values.data).toBe(values);
    expect([[...storage], out.indices.toArray()]).toEqual([
      [-1, 3, 3, 3, -1],
      [0, 0, 0],
    ]);
  });

  test("an out array may be an input", async () => {
    const [a, b] = [Float32Array.of(1, 2, 3), Float32Array.of(4, 5, 6)];
    const [first, second] = [a, b].map((data) => tensor(data, { copy: false }));
    await (await open()).evaluate([flip(add(first, second), 0), first], { out: [a, b] });
    expect([[...a], [...b]]).toEqual([
      [9, 7, 5],
      [1, 2, 3],
    ]);
  });

  test("an out array may be an input's memory under another SharedArrayBuffer", async () => {
    const data = new Float32Array(new SharedArrayBuffer(12));
    data.set([1, 2, 3]);
    const input = tensor(data, { copy: false });
    const out = [new Float32Array(structuredClone(data.buffer))];
    const [, copy] = await (await open()).evaluate([flip(input, 0), input], { out });
    expect([[...data], copy.toArray()]).toEqual([
      [3, 2, 1],
      [1, 2, 3],
    ]);
  });

  test("thousands of out arrays may be the inputs, and are never compared pair by pair", async () => {
    const count = 2000;
    let looks = 0;
    class Watched extends Float32Array {
      get buffer() {
        looks++;
        return super.buffer;
      }
    }
    const storage = Watched.from({ length: count }, (_, index) => index);
    const cells = Array.from({ length: count }, (_, index) => storage.subarray(index, index + 1));
    const inputs = cells.map((cell) => tensor(cell, { copy: false }));
    const executor = await open();
    await executor.evaluate(inputs, { out: cells.toReversed() });
    expect([...storage]).toEqual(cells.map((_, index) => count - 1 - index));
    expect(looks).toBeLessThan(20 * count);
    await expectRejects(
      executor.evaluate(inputs, { out: cells.with(0, cells[700]) }),
      "CONFIG",
      "701 of 2000",
    );
  });

  test.each([0, 3, 4, 6])("a borrowed bool with a large byte at %i is copied as 0 and 1", async (at) => {
    const executor = await open();
    const bytes = new Uint8Array(8).subarray(1);
    const mask = tensor(bytes, { dtype: "bool", copy: false });
    bytes[at] = 128;
    const copies = await executor.evaluate([mask, reshape(mask, [7, 1])]);
    using resident = await executor.evaluate(mask, { resident: true });
    for (const { data } of [...copies, await resident.read()]) expect(data).toEqual(bytes.with(at, 1));
    expect(bytes[at]).toBe(128);
  });

  test("an out array that is transferred while the work waits is an error", async () => {
    const { executor, hooks } = await openMock({ borrows });
    const gate = hold(hooks, "prepare");
    const out = new Float32Array(3);
    const pending = executor.evaluate(mul(x, 2), { out });
    await gate.reached;
    detach(out);
    gate.release();
    await expectRejects(pending, "SHAPE", "transferred");
  });

  test("resident results feed further graphs, and can be read again and again", async () => {
    const executor = await open();
    const y = mul(x, 2);
    const residents = await executor.evaluate([x, y, y, tensor([])], { resident: true });
    const [uploaded, doubled, twin, empty] = residents;
    twin.dispose();
    expect((await executor.evaluate(add(uploaded, doubled))).toArray()).toEqual([3, 6, 9]);
    (await doubled.read()).data.fill(0);
    expect([(await doubled.read()).toArray(), (await empty.read()).shape]).toEqual([[2, 4, 6], [0]]);

    const copy = await executor.evaluate(doubled, { resident: true });
    for (const resident of residents) resident[Symbol.dispose]();
    expect((await copy.read()).toArray()).toEqual([2, 4, 6]);
    copy.dispose();
    expect(executor.memory().liveBytes).toBe(0);
  });

  test.each([
    [0, 1, 2, 3],
    [3, 2, 1, 0],
    [1, 3, 0, 2],
  ])("resident results that repeat others share their memory: disposing %i, %i, %i, %i", async (...order) => {
    const executor = await open();
    const uploaded = await executor.evaluate(x, { resident: true });
    const oneBlock = executor.memory().liveBytes;
    const y = mul(uploaded, 2);
    const repeats = await executor.evaluate([reshape(uploaded, [3, 1]), y, reshape(y, [1, 3])], {
      resident: true,
    });
    expect(executor.memory().liveBytes).toBe(2 * oneBlock);

    const residents = [uploaded, ...repeats];
    const expected = [[1, 2, 3], [[1], [2], [3]], [2, 4, 6], [[2, 4, 6]]];
    while (order.length > 0) {
      const disposed = residents[order.shift()];
      disposed.dispose();
      disposed.dispose();
      await expectRejects(disposed.read(), "DISPOSED");
      // This would write over a block that had gone back to the pool.
      (await executor.evaluate(mul(x, -1), { resident: true })).dispose();
      for (const at of order) expect((await residents[at].read()).toArray()).toEqual(expected[at]);
    }
    expect(executor.memory().liveBytes).toBe(0);
  });

  test("a lazy argument that comes back as it is outlives the call", async () => {
    const executor = await open();
    const uploaded = await executor.evaluate(x, { resident: true });
    const same = executor.compile((a, b) => [a, b], { resident: true });
    const results = await same(mul(x, 2), reshape(uploaded, [1, 3]));
    uploaded.dispose();
    await executor.evaluate([mul(x, -1), mul(x, -2)]);
    expect((await Promise.all(results.map((each) => each.read()))).map((each) => each.toArray())).toEqual([
      [2, 4, 6],
      [[1, 2, 3]],
    ]);
    for (const result of results) result.dispose();
    expect(executor.memory().liveBytes).toBe(0);
  });
});

test("a host tensor that is both read and kept resident is uploaded once", async () => {
  const { executor } = await openMock();
  const [kept, doubled, again] = await executor.evaluate([x, mul(x, 2), x], { resident: true });
  const { peakBytes } = executor.memory();
  doubled.dispose();
  kept.dispose();
  expect(peakBytes).toBe(2 * executor.memory().liveBytes);
  expect((await again.read()).toArray()).toEqual([1, 2, 3]);
});

test("a backend that copies its inputs is given bools as 0 and 1", async () => {
  const { executor, hooks } = await openMock();
  const seen = [];
  hooks.run = ({ inputs }) => seen.push(...new Uint8Array(inputs[0], 0, 3));
  await executor.evaluate(sum(tensor(Uint8Array.of(2, 0, 255), { dtype: "bool", copy: false })));
  expect(seen).toEqual([1, 0, 1]);
});

test("an empty result needs no backend", async () => {
  const { executor, stats } = await openMock({ supports: () => false });
  const { values } = await executor.evaluate(cummax(exp(tensor([], { shape: [3, 0] })), 1));
  expect([values.toArray(), stats.allocated]).toEqual([[[], [], []], 0]);
});

const cyclic = { x };
cyclic.self = cyclic;
const shared = new Float32Array(5);

test.each([
  ["a number in the tree", { x, n: 1 }, undefined, "DTYPE", "got 1"],
  ["a Map", new Map(), undefined, "DTYPE", "a Map"],
  ["a promise", Promise.resolve(x), undefined, "DTYPE", "a Promise"],
  ["a tree that contains itself", cyclic, undefined, "LIMIT", "contain itself"],
  ["an unknown option", x, { residnet: true }, "CONFIG", "resident, out, signal"],
  ["a controller as the signal", x, { signal: new AbortController() }, "CONFIG", "AbortSignal"],
  ["out with resident", x, { resident: true, out: new Float32Array(3) }, "CONFIG", "Drop one"],
  ["an out array of another type", x, { out: new Float64Array(3) }, "DTYPE", "Float32Array"],
  ["an out array of another length", { x }, { out: { x: shared } }, "SHAPE", "out.x has 5"],
  ["an out key that the tree lacks", { x }, { out: { y: shared } }, "CONFIG", '"y"'],
  ["an out tree of another structure", [x], { out: shared }, "CONFIG", "Mirror"],
  [
    "out arrays that overlap",
    [x, x],
    { out: [shared.subarray(0, 3), shared.subarray(2)] },
    "CONFIG",
    "overlaps",
  ],
])("evaluate refuses %s", async (_, tree, options, code, fragment) => {
  await expectRejects((await openMock()).executor.evaluate(tree, options), code, fragment);
});

test("a resident tensor is refused after dispose, and by another executor", async () => {
  const [{ executor }, other] = [await openMock(), await openMock()];
  const resident = await executor.evaluate(x, { resident: true });
  await expectRejects(other.executor.evaluate(exp(resident)), "DEVICE", "read()");
  const built = exp(resident);
  resident.dispose();
  resident.dispose();
  await expectRejects(executor.evaluate(built), "DISPOSED");
  await expectRejects(resident.read(), "DISPOSED");
});
