import { describe, expect, test } from "vitest";
import { hasCompilers } from "../../../test/support/programs.js";
import { checkSameBits } from "../../conformance/src/internal.ts";
import { checkDrawnCode } from "./jit/drawn-code.js";
import { checkInstructions } from "./jit/instructions.js";
import { C_FLAGS, machineCode, setsHere, throughC, underGuards } from "./jit/support.js";
import { open } from "./support.js";

describe.each(await setsHere())("machine code for %s", (instructionSet) => {
  test.runIf(hasCompilers)("gives what C gives for every instruction", async () => {
    const generators = [await machineCode(instructionSet), await throughC(instructionSet)];
    expect(await checkInstructions(...generators, 100)).toBeGreaterThan(400);
  });

  // machine-code.slow.ts draws more.
  test.runIf(hasCompilers)("gives C's bits for a drawn graph", async () => {
    const executors = [
      await open({ instructionSet }),
      await open({ engine: "native", compilerFlags: C_FLAGS[instructionSet] }),
    ];
    expect((await checkSameBits(executors, { runs: 1, seed: 5 })).size).toBeGreaterThan(3);
  });

  test("runs drawn programs that have more values than registers", async () => {
    const generator = await machineCode(instructionSet);
    let spilling = 0;
    for (let seed = 0; seed < 60; seed++) {
      const listing = generator.print(await checkDrawnCode(generator, seed));
      if (/\[r?sp[^\]]*\d{3}\]/.test(listing.slice(listing.indexOf("kernel:")))) spilling++;
    }
    expect(spilling).toBeGreaterThan(30);
  });

  describe.runIf(process.platform === "linux")("between guard pages", () => {
    test("touches nothing past the end of an array", async () => {
      expect(
        await underGuards([instructionSet, "end"], "console.log(await checkLayouts(executor, [9]));"),
      ).toBe("16");
    });

    test.each(["start", "end"])(
      "drops the gaps between lanes without passing an array's %s",
      async (side) => {
        const body = `console.log(await checkSpacings(executor, [5, 6, 7, 8], ["maps", "narrow maps"]));`;
        expect(await underGuards([instructionSet, side], body)).toBe("8");
      },
    );

    test("dies if an array is one element short", async () => {
      const body = "await executor.evaluate(ops.sum(tensor(new Float32Array(1001))));";
      await expect(underGuards([instructionSet, "end", 4], body)).rejects.toMatchObject({
        signal: "SIGSEGV",
      });
    });
  });
});
