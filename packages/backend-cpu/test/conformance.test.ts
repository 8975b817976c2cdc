import { createExecutor } from "@opfuse/executor";
import { expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { cpu } from "../src/index.ts";

test.each([
  // Each dtype costs seconds in the C compiler. toolchains.slow.ts runs them all.
  ["native", (name) => !/ on (uint8|int16|uint16|uint32|uint64)\b/.test(name)],
  ["wasm", undefined],
])("cpu:%s passes conformance, and refuses nothing", { timeout: 600_000 }, async (engine, filter) => {
  const executor = await createExecutor({ backend: cpu({ engine }) });
  const report = await runConformance(executor, { filter });
  await executor.dispose();
  expect(String(report)).toMatch(new RegExp(`^cpu:${engine}: \\d{4} passed, 0 failed, 0 skipped$`));
});
