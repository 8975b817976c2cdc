// cpu:native on processors and systems that this machine only emulates. Needs `.ci/tools` and `.ci/emulators`.
import { describe, expect, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { checkSameBits, isQuick } from "../../conformance/src/internal.ts";
import { checkBricks } from "./drawn-bricks.mjs";
import { checkLayouts } from "./drawn-layouts.mjs";
import { armGenerators, executorOver } from "./emulated/arm-kernels.js";
import { ARM_COMPILER, onArm, onWindows, onX86 } from "./emulated/systems.js";
import { checkDrawnCode } from "./jit/drawn-code.js";
import { checkInstructions } from "./jit/instructions.js";

const passing = (digits) => new RegExp(`^cpu:native: [1-9]\\d{${digits - 1},} passed, 0 failed, 0 skipped$`);
/** The sum of the running sums of 0 to n - 1 is (n^3 - n) / 6. */
const TOTAL = String((2n ** 60n - 2n ** 20n) / 6n);

describe("kernels on ARM", () => {
  test("every instruction gives what C gives, and drawn programs run", async () => {
    const { printed, compiled } = await armGenerators();
    expect(await checkInstructions(printed, compiled, 200)).toBeGreaterThan(400);
    for (let seed = 0; seed < 100; seed++) await checkDrawnCode(printed, seed);
  });

  test("machine code passes conformance", async () => {
    const executor = await executorOver((await armGenerators()).printed);
    expect(String(await runConformance(executor, { filter: isQuick }))).toMatch(passing(4));
    await checkLayouts(executor, [7]);
    await checkBricks(executor);
  });

  test("C passes conformance in float32", async () => {
    const executor = await executorOver((await armGenerators()).compiled);
    const filter = (name) => isQuick(name) && name.includes(" on float32");
    expect(String(await runConformance(executor, { filter }))).toMatch(passing(3));
  });

  test("both give the same bits for drawn graphs", async () => {
    const executors = await Promise.all(Object.values(await armGenerators()).map(executorOver));
    await checkSameBits(executors, { runs: 2, seed: 8, largeShare: 0.5 });
  });
});

test.each([
  ["machine code for neon", { options: {}, inWorker: true }],
  ["C for neon", { options: { compiler: ARM_COMPILER } }],
])("Node for ARM Linux opens %s, and runs it on threads", async (description, job) => {
  expect(await onArm(job)).toMatchObject({
    description: expect.stringContaining(description),
    notes: [],
    totals: job.inWorker ? [TOTAL, TOTAL] : [TOTAL],
  });
});

test.each([
  [undefined, ""],
  ["avx2", "^(cummax|logsumexp|sort|matmul)"],
])("Node for Windows passes conformance (instructionSet: %s)", async (instructionSet, cases) => {
  expect(await onWindows({ options: { instructionSet }, cases, inWorker: true })).toMatchObject({
    description: expect.stringContaining(`machine code for ${instructionSet ?? "avx"}`),
    notes: [],
    totals: [TOTAL, TOTAL],
    report: expect.stringMatching(passing(cases ? 2 : 4)),
  });
});

test.each([
  ["Haswell", "machine code for avx2", []],
  [
    "Nehalem",
    "C for",
    [expect.stringMatching(/goes through C, because .* lacks AVX, FMA, F16C, AVX2, BMI2/)],
  ],
])("a %s processor gets %s", async (model, description, notes) => {
  // The compiler is not emulated, and would build for this machine.
  const env = { CC: "cc -mno-avx -mno-bmi -mno-bmi2 -mno-lzcnt -mno-movbe" };
  expect(await onX86(model, {}, env)).toMatchObject({
    description: expect.stringContaining(description),
    notes,
    totals: [TOTAL],
  });
});
