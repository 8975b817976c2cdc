import { describe, expect, test } from "vitest";
import { hasCompilers } from "../../../test/support/programs.js";
import { checkDrawnCode } from "./jit/drawn-code.js";
import { checkInstructions } from "./jit/instructions.js";
import { machineCode, setsHere, throughC } from "./jit/support.js";

describe.each(await setsHere())("machine code for %s", (name) => {
  test.runIf(hasCompilers)("gives what C gives for every instruction", async () => {
    expect(await checkInstructions(await machineCode(name), await throughC(name), 100)).toBeGreaterThan(400);
  });

  test("runs drawn programs that have more values than registers", async () => {
    const generator = await machineCode(name);
    let spills = 0;
    for (let seed = 0; seed < 60; seed++)
      spills += Number(/\[r?sp[^\]]*\d{3}\]/.test(generator.print(await checkDrawnCode(generator, seed))));
    expect(spills).toBeGreaterThan(30);
  });
});
