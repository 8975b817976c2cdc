import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { tensor } from "@opfuse/core";
import { abs, add, maximum, mul, neg, sub } from "@opfuse/ops";
import { expect, test } from "vitest";
import { COUNT_RUNS, open, runsIn, wrappedCompiler } from "./support.js";

const NODES = 100_000;

const STEPS = [
  [(x) => add(x, 3), (x) => x + 3],
  [(x) => sub(2, x), (x) => 2 - x],
  [(x) => maximum(x, -50), (x) => Math.max(x, -50)],
  [neg, (x) => -x],
  [abs, Math.abs],
];

function irregularChain() {
  let [graph, value, state] = [tensor([1], { dtype: "int32" }), 1, 1];
  for (let count = 0; count < NODES / 2; count++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const [op, plain] = STEPS[(state >>> 16) % STEPS.length];
    [graph, value] = [op(graph), plain(value)];
  }
  return [graph, value + 0];
}

function diamonds() {
  let graph = tensor([0]);
  for (let count = 0; count < NODES / 4; count++) graph = maximum(add(graph, 1), mul(neg(graph), 2));
  return [graph, NODES / 4];
}

function fan() {
  const x = tensor([1], { dtype: "float64" });
  const count = NODES / 2;
  return [
    Array.from({ length: count }, (_, index) => mul(x, index)).reduce((a, b) => add(a, b)),
    (count * (count - 1)) / 2,
  ];
}

test.each([irregularChain, diamonds, fan])(
  "a huge graph needs few compiler runs, and no giant kernel: %o",
  async (build) => {
    const { folder, compiler, cacheDir } = wrappedCompiler(`${COUNT_RUNS}; tee "$HERE/$$.c" | cc "$@"; exit`);
    const executor = await open({ engine: "native", compiler, cacheDir, compilerFlags: ["-O0"] });
    const [graph, expected] = build();
    expect((await executor.evaluate(graph)).item()).toBe(expected);
    expect(runsIn(folder)).toBeLessThan(10);
    const sources = readdirSync(folder).filter((name) => name.endsWith(".c"));
    expect(sources).toHaveLength(runsIn(folder));
    // At a line for each node, one kernel would take megabytes.
    for (const name of sources) expect(statSync(join(folder, name)).size).toBeLessThan(2 ** 18);
  },
);
