// What a long-lived process needs: bounded memory, a live event loop, and no waiting for others' compiles.
import { tensor } from "@opfuse/core";
import { add, exp, full, mul, sum } from "@opfuse/ops";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hold, openMock } from "./mock-backend.ts";

const turns = async () => {
  for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
};

describe("the pool", () => {
  const heldBy = (stats) => [...stats.buffers].reduce((total, { byteLength }) => total + byteLength, 0);
  const upload = (executor, length) =>
    executor.evaluate(tensor(new Float32Array(length)), { resident: true });
  const lengths = (least, most) =>
    Array.from({ length: 150 }, (_, call) => Math.round(least * (most / least) ** ((call * 0.618) % 1)));

  test.each([
    ["resident tensors", async (executor, length) => (await upload(executor, length)).dispose()],
    ["temporaries", (executor, length) => executor.evaluate(full([length], 1))],
  ])("stays within three times the peak in use, for %s of changing sizes", async (_, call) => {
    const { executor, stats } = await openMock();
    let peak = 0;
    for (const length of lengths(500, 8000)) {
      await call(executor, length);
      peak = Math.max(peak, 4 * length);
      expect(heldBy(stats)).toBeLessThanOrEqual(3 * peak);
    }
  });

  test("seldom allocates for temporaries of similar sizes", async () => {
    const { executor, stats } = await openMock();
    for (const length of lengths(2000, 4000)) await executor.evaluate(full([length], 1));
    expect(stats.allocated).toBeLessThan(8);
  });

  test("wastes no room that a run needs", async () => {
    const { executor } = await openMock({ limits: { totalBytes: 2 ** 16 } });
    (await upload(executor, 4096)).dispose();
    const [small, large] = await executor.evaluate([full([2304], 1), full([13_312], 2)]);
    expect([small.data[0], large.data[0]]).toEqual([1, 2]);
  });

  test("forgets a peak of long ago, busy or idle", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const { executor, stats } = await openMock();
    (await upload(executor, 1e6)).dispose();
    expect(heldBy(stats)).toBeGreaterThanOrEqual(4e6);
    for (const length of lengths(500, 8000)) {
      (await upload(executor, length)).dispose();
      vi.advanceTimersByTime(100);
    }
    expect(heldBy(stats)).toBeLessThanOrEqual(3 * 4 * 8000);
    vi.advanceTimersByTime(15_000);
    expect([heldBy(stats), vi.getTimerCount()]).toEqual([0, 0]);
  });
});

describe("small calls let timers run", () => {
  /** Each kernel takes 0.1 ms of a clock that nothing else moves. */
  async function open() {
    const { executor, hooks, stats } = await openMock();
    const clock = vi.spyOn(performance, "now").mockImplementation(() => stats.launched / 10);
    onTestFinished(() => clock.mockRestore());
    const [double, x, controller] = [executor.compile((a) => mul(a, 2)), tensor([1]), new AbortController()];
    await double(x);
    hooks.run = () => stats.launched === 10 && void setImmediate(() => controller.abort("late"));
    return { call: () => double.run([x], { signal: controller.signal }), stats };
  }

  test("when a thousand are queued", async () => {
    const { call, stats } = await open();
    const outcomes = await Promise.allSettled(Array.from({ length: 1000 }, call));
    expect(stats.launched).toBeLessThan(50);
    expect(outcomes.at(-1).reason).toBe("late");
  });

  test("when each is awaited", async () => {
    const { call, stats } = await open();
    const loop = async () => {
      for (let round = 0; round < 1000; round++) await call();
    };
    await expect(loop()).rejects.toBe("late");
    expect(stats.launched).toBeLessThan(50);
  });
});

describe("while a new graph compiles", () => {
  const borrow = (array) => tensor(array, { copy: false });

  async function open(options) {
    const { executor, hooks } = await openMock({ borrows: true, ...options });
    const [warm, cold] = [executor.compile((a) => add(a, 1)), executor.compile((a) => mul(a, 10))];
    await warm(tensor([0]));
    return { executor, warm, cold, gate: hold(hooks, "prepare") };
  }

  /** Which of the calls have settled, once everything that can run has. */
  async function settledOf(...calls) {
    const settled = calls.map(() => false);
    for (const [at, call] of calls.entries())
      call.then(
        () => (settled[at] = true),
        () => (settled[at] = true),
      );
    await turns();
    return [...settled];
  }

  test("calls that share only what they read pass it", async () => {
    const { executor, warm, cold, gate } = await open();
    const shared = Float32Array.of(2, 0, 0);
    const [x, first, second] = [0, 1, 2].map((at) => shared.subarray(at, at + 1));
    const calls = [
      cold.run([borrow(x)], { out: first }),
      executor.synchronize(),
      warm.run([borrow(x)], { out: second }),
    ];
    const settled = await settledOf(...calls);
    gate.release();
    await Promise.all(calls);
    expect([settled, [...shared]]).toEqual([
      [false, false, true],
      [2, 20, 3],
    ]);
  });

  test("a resident tensor can be read, used and disposed of", async () => {
    const { executor, warm, cold, gate } = await open();
    const own = await warm.run([tensor([1])], { resident: true });
    const calls = [cold(own), own.read(), warm(own)];
    own.dispose();
    const settled = await settledOf(...calls);
    gate.release();
    expect(settled).toEqual([false, true, true]);
    expect((await Promise.all(calls)).map((each) => each.item())).toEqual([20, 2, 3]);
    expect(executor.memory().liveBytes).toBe(0);
  });

  test("a call waits if both would not fit at once", async () => {
    const { executor, gate } = await open({ limits: { totalBytes: 2 ** 16 }, borrows: false });
    const large = tensor(new Float32Array(7000));
    const calls = [
      executor.evaluate(sum(exp(large))),
      executor.evaluate(tensor(new Float32Array(10_000)), { resident: true }),
    ];
    await turns();
    gate.release();
    expect((await Promise.all(calls))[0].item()).toBe(7000);
  });

  test("those behind an aborted call go on", async () => {
    const { warm, cold, gate } = await open();
    const [out, controller] = [new Float32Array(1), new AbortController()];
    const calls = [cold.run([tensor([1])], { out, signal: controller.signal }), warm(borrow(out))];
    controller.abort();
    const settled = await settledOf(...calls);
    gate.release();
    expect(settled).toEqual([true, true]);
  });

  test("dispose waits for it", async () => {
    const { executor, cold, gate } = await open();
    const calls = [cold(tensor([1])), executor.dispose()];
    const settled = await settledOf(...calls);
    gate.release();
    expect([settled, (await calls[0]).item()]).toEqual([[false, false], 10]);
  });

  test.each([ArrayBuffer, SharedArrayBuffer])(
    "any calls on an %o give what they would one by one",
    async (Memory) => {
      let seed = 1;
      const below = (count) => {
        seed = (seed * 48271) % 2147483647;
        return seed % count;
      };
      for (let round = 0; round < 40; round++) {
        const { warm, cold, gate } = await open();
        const cells = new Float32Array(new Memory(20)).fill(1);
        const model = [...cells];
        const cell = (at) => cells.subarray(at, at + 1);
        const calls = Array.from({ length: 6 }, () => {
          const [isCold, isLazy, from, to] = [below(3) === 0, below(4) === 0, below(5), below(5)];
          const value = isLazy ? -model[from] : model[from];
          model[to] = isCold ? value * 10 : value + 1;
          const x = borrow(cell(from));
          return (isCold ? cold : warm).run([isLazy ? mul(x, -1) : x], { out: cell(to) });
        });
        await turns();
        gate.release();
        await Promise.all(calls);
        expect([...cells]).toEqual(model);
      }
    },
  );
});
