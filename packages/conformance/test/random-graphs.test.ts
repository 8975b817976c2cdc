import { DTYPES } from "@opfuse/core";
import { expect, test } from "vitest";
import { OPS } from "../src/expression.ts";
import { checkAgainstReference, checkFusion, checkSameBits, checkStreams } from "../src/internal.ts";
import { RandomGraph } from "../src/random/graph.ts";
import { altered, byUlps, spoiling } from "./faulty-backend.ts";

const OPTIONS = { runs: 100, seed: 1, largeShare: 0 };

test("the graphs cover every built-in op, and users' folds", async () => {
  const coverage = await checkSameBits([await altered()], { ...OPTIONS, runs: 200 });
  expect([...coverage.keys()].sort()).toEqual(OPS.list().map(({ name }) => name));
});

test("they give each op every option of its signature", () => {
  const neverDrawn = OPS.list().flatMap(({ name, signature }) => {
    const left = new Set(signature.split("{")[1]?.match(/\w+/g));
    for (let seed = 0; seed < 100 && left.size > 0; seed++) {
      const recipe = { shapes: [], dtypes: ["float32"], seed, steps: [{ op: name, seed }] };
      const { call } = new RandomGraph(recipe, [3, 4], DTYPES).steps.at(-1) ?? {};
      if (call?.op !== name) continue;
      for (const [option, value] of Object.entries(call.args.at(-1) ?? {}))
        if (value !== undefined) left.delete(option);
    }
    return [...left].map((option) => `${name}: ${option}`);
  });
  expect(neverDrawn).toEqual([]);
});

test("streams cover scans, windows and reductions, and show an error in one", async () => {
  const options = { ...OPTIONS, runs: 20 };
  const kinds = [...(await checkStreams(await altered(), options)).keys()].map(
    (name) => OPS.get(name).op.kind,
  );
  expect(kinds).toEqual(expect.arrayContaining(["map", "scan", "reduce", "composite"]));
  await expect(checkStreams(await spoiling("mul", byUlps(1)), options)).rejects.toThrow(/are wrong.*cut at/s);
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
