import { createExecutor } from "@opfuse/executor";
import { expect, test } from "vitest";
import { CPU_ENGINES } from "../../../test/support/programs.js";
import { runConformance } from "../../conformance/src/index.ts";
import { isQuick } from "../../conformance/src/internal.ts";
import { cpu } from "../src/index.ts";

// Each dtype costs seconds in the C compiler. toolchains.slow.ts runs them all.
const FILTERS = { native: (name) => isQuick(name) && !/ on (uint8|int16|uint16|uint32|uint64)\b/.test(name) };

test.each(CPU_ENGINES)(
  "cpu:%s passes conformance, and refuses nothing",
  { timeout: 600_000 },
  async (engine) => {
    const executor = await createExecutor({ backend: cpu({ engine }) });
    const report = await runConformance(executor, { filter: FILTERS[engine] });
    await executor.dispose();
    expect(String(report)).toMatch(new RegExp(`^cpu:${engine}: \\d{4} passed, 0 failed, 0 skipped$`));
  },
);
