import { createExecutor } from "@opfuse/executor";
import { expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { runConformance } from "../../conformance/src/index.ts";
import { isQuick } from "../../conformance/src/internal.ts";
import { cpu } from "../src/index.ts";

// machine-code.slow.ts and wasm.slow.ts run the other cases.
test.each(CPU_ENGINES)(
  "cpu:%s passes conformance, and refuses nothing",
  { timeout: 600_000 },
  async (engine) => {
    const executor = await createExecutor({ backend: cpu({ engine }) });
    const report = await runConformance(executor, { filter: isQuick });
    await executor.dispose();
    expect(String(report)).toMatch(new RegExp(`^cpu:${engine}: \\d{4} passed, 0 failed, 0 skipped$`));
  },
);
