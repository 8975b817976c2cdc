import { createExecutor } from "@opfuse/executor";
import { expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { cpu } from "../src/index.ts";

test.each(["native", "wasm"])(
  "cpu:%s passes every conformance case, and skips none",
  { timeout: 400_000 },
  async (engine) => {
    const executor = await createExecutor({ backend: cpu({ engine }) });
    const report = await runConformance(executor);
    await executor.dispose();
    expect(String(report)).toMatch(new RegExp(`^cpu:${engine}: \\d{4} passed, 0 failed, 0 skipped$`));
  },
);
