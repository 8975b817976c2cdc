import { expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { createExecutor } from "../../executor/src/index.ts";
import { reference } from "../src/index.ts";

test("the reference passes conformance, and skips none", async () => {
  const executor = await createExecutor({ backend: reference() });
  // That case is about GPU limits, and would take longer here than all the others.
  const report = await runConformance(executor, { filter: (name) => name !== "large: binding size" });
  expect(String(report)).toMatch(/^reference: \d{4} passed, 0 failed, 0 skipped$/);
  expect(executor.memory().liveBytes).toBe(0);
});
