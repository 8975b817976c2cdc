import { readdirSync, readFileSync } from "node:fs";
import { runConformance } from "@opfuse/conformance";
import { createExecutor, cummax, cumsum, equal, exp, mul, rollingMax, shift, tensor, xlogy } from "opfuse";
import { expect, test } from "vitest";
import plain from "../src/backend/index.js";

test("it passes conformance, and runs each of the five core ops there", async () => {
  await using executor = await createExecutor({ backend: plain() });
  const passed = [];
  const report = await runConformance(executor, {
    filter: (name) => !name.startsWith("large:"),
    onResult: ({ name, status }) => status === "passed" && passed.push(name),
  });
  expect(report.failed).toEqual([]);
  for (const { op } of [exp, mul, xlogy, cummax, equal])
    expect(
      passed.filter((name) => name.startsWith(`${op.name}(`)),
      op.name,
    ).not.toEqual([]);
});

test("an op that it lacks is refused, or left to the fallback", async () => {
  const total = cumsum(mul(tensor([1, 2, 3]), 2), 0);
  await using alone = await createExecutor({ backend: plain() });
  await expect(alone.evaluate(total)).rejects.toMatchObject({ code: "UNSUPPORTED" });

  await using helped = await createExecutor({ backend: plain(), fallback: true, cpu: { engine: "wasm" } });
  expect((await helped.evaluate(total)).toArray()).toEqual([2, 6, 12]);
  expect(helped.explain(total).kernels.map(({ backend }) => backend)).toEqual(["plain", "cpu:wasm"]);
});

test.each([
  ["a window", (x) => rollingMax(x, 0, 2), [Number.NaN, 3, 3]],
  ["a shift", (x) => shift(x, 0, 1), [Number.NaN, 1, 3]],
  [
    "its own cummax with starts",
    (x) => cummax(x, 0, { starts: tensor([false, false, true]) }).values,
    [1, 3, 2],
  ],
])("so is %s", async (_, build, expected) => {
  const graph = build(tensor([1, 3, 2]));
  await using alone = await createExecutor({ backend: plain() });
  await expect(alone.evaluate(graph)).rejects.toMatchObject({ code: "UNSUPPORTED" });
  await using helped = await createExecutor({ backend: plain(), fallback: true, cpu: { engine: "wasm" } });
  expect((await helped.evaluate(graph)).toArray()).toEqual(expected);
});

test("it imports nothing but the umbrella's main entry", () => {
  const folder = new URL("../src/backend/", import.meta.url);
  const sources = readdirSync(folder).map((file) => readFileSync(new URL(file, folder), "utf8"));
  expect(new Set(sources.join().match(/(?<=from ")[^."][^"]*/g))).toEqual(new Set(["opfuse"]));
});
