// These sizes are enough to overflow a recursive pass.
import { tensor } from "@opfuse/core";
import { add, concat, flip, maximum, mul, neg } from "@opfuse/ops";
import { expect, test } from "vitest";
import { expectRejects } from "../../core/test/support.ts";
import { openMock } from "./mock-backend.ts";

const NODES = 20_000;
const x = tensor([1, 2]);
const repeat = (count, step) => Array.from({ length: count }).reduce(step, x);

test.each([
  ["a chain", () => repeat(NODES, (y) => neg(y)), NODES],
  ["diamonds", () => repeat(NODES / 4, (y) => add(maximum(neg(y), mul(y, 2)), y)), NODES],
  ["a chain of views", () => neg(repeat(NODES, (y) => flip(y, 0))), 1],
  [
    "a fan",
    () =>
      concat(
        Array.from({ length: NODES / 2 }, (_, index) => mul(x, index)),
        0,
      ),
    NODES,
  ],
])("%s is planned with each op once", async (_, makeGraph, ops) => {
  const { executor, stats } = await openMock();
  const { kernels } = executor.explain(makeGraph());
  expect(kernels.flatMap((kernel) => kernel.ops)).toHaveLength(ops);
  expect(stats.asked).toBeLessThanOrEqual(2 * ops);
});

test("more than a million nodes are a LIMIT, and the executor stays usable", async () => {
  const { executor, stats } = await openMock();
  await expectRejects(executor.evaluate(repeat(1_000_001, (y) => neg(y))), "LIMIT", "1000000 nodes");
  expect(stats.compiled).toBe(0);
  expect((await executor.evaluate(neg(x))).toArray()).toEqual([-1, -2]);
});
