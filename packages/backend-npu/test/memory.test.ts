import { tensor } from "@opfuse/core";
import { add, argmax, cummax, flip, maximum, mul, transpose } from "@opfuse/ops";
import { beforeEach, expect, test } from "vitest";
import { configure, install, open, report, useStandin, WITHOUT_COMPILER } from "./standin.js";

useStandin();
beforeEach(() => void install(WITHOUT_COMPILER));

const ones = (length: number) => tensor(new Float32Array(length).fill(1));

test("a warm graph allocates and frees nothing, whatever its numbers", async () => {
  const executor = await open();
  const x = tensor([
    [1, 4],
    [3, 2],
  ]);
  // Temporaries, a workspace for the transposed view, and numbers on the card.
  const graph = (n: number) =>
    add(cummax(maximum(add(transpose(x, 0, 1), n), 0), 0, { reverse: true }).values, -n);
  await executor.evaluate(graph(1));
  const { aclrtMalloc, aclrtFree } = report().calls;
  for (const n of [2, 3, 4])
    expect((await executor.evaluate(graph(n))).data).toEqual(Float32Array.of(4, 3, 4, 2));
  expect(report().calls).toMatchObject({ aclrtMalloc, aclrtFree });
});

test("scratch memory follows the largest size, not the number of sizes", async () => {
  const executor = await open();
  const scratchAfter = async (length: number) => {
    expect((await executor.evaluate(argmax(ones(length), 0))).item()).toBe(0);
    const { liveBytes, pooledBytes } = executor.memory();
    return report().allocatedBytes - liveBytes - pooledBytes;
  };
  for (let length = 100; length < 4000; length += 130) await scratchAfter(length);
  // argmax has three int32 temporaries and two of bools, and CANN copies a broadcast int32 or two.
  expect(await scratchAfter(4000)).toBeLessThan(4000 * 32);
});

test("a full card takes back the scratch memory that is kept", async () => {
  const executor = await open();
  const x = await executor.evaluate(ones(4096), { resident: true });
  await executor.evaluate(argmax(flip(x, 0), 0));
  configure({ memoryBytes: report().allocatedBytes });
  expect((await executor.evaluate(mul(x, 2))).data).toEqual(new Float32Array(4096).fill(2));
});
