import { expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { createExecutor } from "../../executor/src/index.ts";
import { reference } from "../src/index.ts";

test("the reference passes conformance, and refuses nothing", async () => {
  const executor = await createExecutor({ backend: reference() });
  // Long folds would be compared with the reference itself, the next two are about GPUs and the planner,
  // and the last three have millions of elements.
  const needless = / on \w+ \[.*\d{3}|binding size|deep graph|a draw rounds|narrow count|a bin stalls/;
  const report = await runConformance(executor, { filter: (name) => !needless.test(name) });
  expect(String(report)).toMatch(/^reference: \d{4} passed, 0 failed, 0 skipped$/);
  expect(executor.memory().liveBytes).toBe(0);
});
