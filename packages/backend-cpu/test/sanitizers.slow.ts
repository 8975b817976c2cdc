// toolchains.slow.ts runs many more graphs.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { onPath, skipsWithout } from "../../../test/support/programs.js";
import { sanitizeRandomGraphs, sanitizerLibrary, underSanitizers } from "./support.js";

const skips = skipsWithout(
  process.platform === "linux" && onPath("gcc") && existsSync(sanitizerLibrary()),
  "the tests under AddressSanitizer",
  "They need Linux and GCC's libasan (apt-get install gcc).",
);

describe.skipIf(skips)("under AddressSanitizer and UBSan", () => {
  test("random graphs are clean", async () => {
    expect(await sanitizeRandomGraphs({ runs: 3, seed: 5, largeShare: 0.3 })).toBeGreaterThan(10);
  });

  test("a kernel that reads one element too many is caught", async () => {
    const run = underSanitizers(`
    const opened = await backend.open();
    const borrow = (data, fresh) => opened.borrow(fresh ? data : data.slice(1), fresh);
    const executor = await createExecutor({ backend: { name: "short", open: async () => ({ ...opened, borrow }) } });
    await executor.evaluate(ops.exp(tensor(new Float32Array(1001))));`);
    await expect(run).rejects.toMatchObject({
      stderr: expect.stringMatching(/0 bytes (to the right of|after) 4000-byte region/),
    });
  });
});
