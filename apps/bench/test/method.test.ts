import { createExecutor, tensor } from "opfuse";
import { describe, expect, test } from "vitest";
import { trafficOf } from "../src/drivers/floor.js";
import { expectedResults, findMismatch } from "../src/measure/check.js";
import { SIX } from "../src/measure/modes.js";
import { pooled } from "../src/measure/run.js";
import { median, takeTurns } from "../src/measure/timing.js";
import { renderChart } from "../src/report/bars.js";
import { renderTables } from "../src/report/tables.js";
import { judge } from "../src/report/targets.js";
import { inputElements } from "../src/tasks/inputs.js";
import { VARIANTS, WORKLOADS } from "../src/tasks/workloads.js";

describe("the workloads", () => {
  test.each(Object.keys(WORKLOADS))("%s is one kernel with no temporary", async (name) => {
    await using executor = await createExecutor({ backend: "cpu:wasm" });
    const inputs = Array.from({ length: 4 }, () =>
      tensor(new Float32Array(64 * 4096), { shape: [64, 4096] }),
    );
    for (const axis of [0, 1]) {
      const { kernels, workspaceBytes } = executor.explain(WORKLOADS[name].graph(inputs, axis));
      expect([kernels.length, workspaceBytes]).toEqual([1, 0]);
    }
  });

  test.each([
    ["a", -2, 2],
    ["p", 0, 1],
    ["q", 0.001, 1.001],
  ])("%s is spread evenly from %f to %f", (name, low, high) => {
    const sorted = inputElements(name, VARIANTS["in-cache"]).sort();
    for (const share of [0, 0.25, 0.5, 0.75, 1])
      expect((sorted[share * sorted.length - Math.floor(share)] - low) / (high - low)).toBeCloseTo(share, 2);
  });

  test("the floor moves each input, ref and output once", () => {
    const traffic = (workload) => trafficOf({ ...VARIANTS.tiny, workload });
    expect(traffic("five-ops")).toEqual({ reads: [4096, 4096, 4096, 4096], writes: [1] });
    expect(traffic("cummax-int64")).toEqual({ reads: [4096], writes: [4096, 8192] });
    expect(traffic("kl")).toEqual({ reads: [4096, 4096], writes: [16] });
  });
});

describe("the check", () => {
  test("along axis 0 it samples the first, a middle and the last column", async () => {
    const variant = { shape: [4, 5], axis: 0, dtype: "float32" };
    const a = inputElements("a", variant);
    const [{ positions, values }] = await expectedResults(WORKLOADS.cummax, variant, 12);
    expect(positions).toEqual([0, 5, 10, 15, 2, 7, 12, 17, 4, 9, 14, 19]);
    const above = (position) => a.filter((_, at) => at <= position && at % 5 === position % 5);
    expect(values).toEqual(positions.map((position) => Math.max(...above(position))));
  });

  test("it allows rounding, but no wrong index, NaN or missing result", () => {
    const expected = [
      { dtype: "float32", positions: [7], values: [2] },
      { dtype: "int32", positions: [7], values: [100_000] },
    ];
    expect(findMismatch(expected, [[2.00001], [100_000]])).toBeUndefined();
    expect(findMismatch(expected, [[2.01], [100_000]])).toMatch(/result 0 has 2.01 at position 7/);
    expect(findMismatch(expected, [[2], [100_001]])).toMatch(/result 1/);
    expect(findMismatch(expected, [[null], [100_000]])).toMatch(/NaN/);
    expect(findMismatch(expected, [[2]])).toMatch(/result 1/);
  });
});

describe("timing", () => {
  test("contenders alternate, and a slow one gets fewer turns", async () => {
    let order = "";
    const taking = (name, ms) => async (calls) => {
      order += name;
      return calls * ms;
    };
    const [fast, slow] = await takeTurns([taking("f", 25), taking("s", 500)]);
    expect([fast, slow]).toEqual([new Array(15).fill(25), [500, 500, 500]]);
    expect(order).toBe(`${"fs".repeat(4)}${"f".repeat(12)}`);
  });

  test("a very slow one gets two", async () => {
    expect(await takeTurns([async () => 600])).toEqual([[600, 600]]);
  });

  test("a quick call is repeated, and reported per call", async () => {
    expect(await takeTurns([async (calls) => calls / 1024], { turns: 2 })).toEqual([[1 / 1024, 1 / 1024]]);
  });

  test("the median is numeric", () => {
    expect([median([100, 9, 20]), median([100, 9, 20, 10])]).toEqual([20, 15]);
  });
});

describe("a report", () => {
  const row = (workload, cells) => ({
    label: `${workload}, headline`,
    mode: "resident",
    variant: "headline",
    workload,
    cells,
  });
  const ms = (value) => ({ samples: [value] });
  const report = {
    machine: "a machine",
    command: "npm run bench",
    contenders: {
      "cpu:native": { role: "ours" },
      torch: { role: "Python peer" },
      jax: { role: "Python peer" },
    },
    rows: [
      row("cummax", { "cpu:native": ms(10), torch: ms(30), jax: ms(90) }),
      row("five-ops", { "cpu:native": ms(10), torch: ms(90), jax: ms(30) }),
      row("kl", { "cpu:native": ms(10), torch: { failure: "a `crash`\n# loud" } }),
    ],
  };

  test("targets are judged against the fastest peer, and never met for want of one", () => {
    expect(judge(report)[0].verdicts).toEqual([
      { workload: "cummax", value: 3, bound: 2.5, met: true },
      { workload: "five-ops", value: 3, bound: 4, met: false },
      { workload: "kl", value: Number.NaN, bound: 2, met: undefined },
    ]);
  });

  test("the chart has our bar and the best peer's, to scale", () => {
    const svg = renderChart({ ...report, rows: report.rows.slice(0, 1) });
    const bars = Array.from(svg.matchAll(/"end">(.*)<.*\n<rect .* width="(\d+)"/g), ([, name, width]) => [
      name,
      +width,
    ]);
    expect(bars).toEqual([
      ["cpu:native", 80],
      ["torch", 240],
    ]);
  });

  test("the six workloads have a geometric mean, and fewer have none", () => {
    const rows = SIX.map((name, index) => row(name, { "cpu:native": ms(1), torch: ms(index % 2 ? 2 : 8) }));
    expect(renderTables({ ...report, rows }, [])).toContain("headline, cpu:native vs Python peer 4.00×.");
    expect(renderTables({ ...report, rows: rows.slice(1) }, [])).not.toContain("Geometric mean");
  });

  test("the tables show losses and failures", () => {
    const markdown = renderTables(report, judge(report));
    expect(markdown).toMatch(/3.00 ≥ 2.5 \| \*\*3.00 < 4\*\* \| +\| not measured/);
    expect(markdown).toContain("torch **failed** on kl, headline: `a crash # loud`");
  });
});

test("passes pool their samples, and a failure in any of them stands", () => {
  const [failed, one, two] = [{ failure: "wrong answer" }, { samples: [1] }, { samples: [2] }];
  expect(pooled({ a: one, b: failed, c: one }, { a: two, b: two, c: failed })).toEqual({
    a: { samples: [1, 2] },
    b: failed,
    c: failed,
  });
});
