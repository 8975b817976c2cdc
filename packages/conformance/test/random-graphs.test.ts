import { expect, test } from "vitest";
import { OPS } from "../src/expression.ts";
import { checkAgainstReference, checkFusion, checkSameBits } from "../src/internal.ts";
import { altered, byUlps, spoiling } from "./faulty-backend.ts";

const OPTIONS = { runs: 100, seed: 1, largeShare: 0 };

test("the graphs cover every built-in op, and users' folds", async () => {
  const coverage = await checkSameBits([await altered()], { ...OPTIONS, runs: 200 });
  expect([...coverage.keys()].sort()).toEqual(OPS.list().map(({ name }) => name));
});

test("they leave out what a backend lacks, and are the same for the same seed", async () => {
  const supports = ({ op, outputs }) => op.kind !== "scan" && outputs[0].dtype !== "float64";
  const run = async () => checkAgainstReference(await altered({ supports }), { ...OPTIONS, runs: 15 });
  const coverage = await run();
  expect([coverage.has("mul"), coverage.has("cummax")]).toEqual([true, false]);
  expect(await run()).toEqual(coverage);
});

test("an error past the declared bound is reported with its graph and seed", async () => {
  await expect(
    checkAgainstReference(await spoiling("exp", byUlps(3)), { ...OPTIONS, shrink: true }),
  ).rejects.toThrow(/^faulty, graph \d+ of seed 1: t\d+: element .*= exp\(/s);
});

test("a difference of one bit is found between executors", async () => {
  const executors = [await altered(), await spoiling("mul", byUlps(1))];
  await expect(checkFusion(...executors, OPTIONS)).rejects.toThrow("are wrong");
  await expect(checkSameBits(executors, OPTIONS)).rejects.toThrow("are wrong");
});

test("some graphs are large enough for threads", async () => {
  let largest = 0;
  const supports = ({ outputs }) => {
    largest = Math.max(
      largest,
      outputs[0].shape.reduce((size, each) => size * each, 1),
    );
    return true;
  };
  await checkSameBits([await altered({ supports })], { runs: 1, seed: 1, largeShare: 1 });
  expect(largest).toBeGreaterThanOrEqual(40_000);
});
