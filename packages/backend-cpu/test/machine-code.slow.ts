import { describe, expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { checkSameBits, isQuick } from "../../conformance/src/internal.ts";
import { C_FLAGS, setsHere, underGuards } from "./jit/support.js";
import { open } from "./support.js";

const sets = await setsHere();

describe.each(sets)("machine code for %s", (instructionSet) => {
  test("passes conformance", async () => {
    // conformance.test.ts runs the quick cases on the widest.
    const filter = (name) => instructionSet !== sets.at(-1) || !isQuick(name);
    const report = await runConformance(await open({ instructionSet }), { filter });
    expect(String(report)).toMatch(/^cpu:native: \d{3,} passed, 0 failed, 0 skipped$/);
  });

  test("gives C's bits for drawn graphs", async () => {
    const executors = [
      await open({ instructionSet }),
      await open({ engine: "native", compilerFlags: C_FLAGS[instructionSet] }),
    ];
    expect((await checkSameBits(executors, { runs: 4, seed: 6, largeShare: 0.5 })).size).toBeGreaterThan(20);
  });

  test.each(["start", "end"])(
    "keeps drawn graphs within a guard page at the %s of each array",
    async (side) => {
      const body = `
      import { checkAgainstReference } from "@opfuse/conformance/internal";
      await checkLayouts(executor, [10, 11]);
      await checkBricks(executor);
      console.log((await checkAgainstReference(executor, { runs: 15, seed: 7, largeShare: 0.1 })).size);`;
      expect(Number(await underGuards([instructionSet, side], body))).toBeGreaterThan(40);
    },
  );
});
