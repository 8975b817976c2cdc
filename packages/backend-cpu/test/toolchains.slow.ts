// The native engine under other compilers, vector widths and sanitizers. Needs an x86-64 Linux and `.ci/tools`.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { DTYPES, tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { describe, expect, onTestFinished, test } from "vitest";
import { tool } from "../../../test/support/programs.js";
import { runConformance } from "../../conformance/src/index.ts";
import { checkAgainstReference, isQuick } from "../../conformance/src/internal.ts";
import { backendOver } from "../src/backend.js";
import { ISAS } from "../src/native/isa.js";
import { printC } from "../src/native/print.js";
import { probeFor } from "../src/native/probe.js";
import { checkBricks } from "./drawn-bricks.mjs";
import { checkLayouts } from "./drawn-layouts.mjs";
import { open, sanitizeRandomGraphs, scratchFolder, underSanitizers } from "./support.js";

async function openFor(isa, compiler, ...compilerFlags) {
  const executor = await open({ engine: "native", compiler, compilerFlags });
  expect(executor.backend).toMatchObject({ description: expect.stringContaining(`C for ${isa}`), notes: [] });
  return executor;
}

/** Each case costs runs of the compiler. The others use the same instructions, and run as machine code and wasm. */
async function expectConformance(executor, filter = () => true) {
  const report = await runConformance(executor, { filter: (name) => isQuick(name) && filter(name) });
  expect(String(report)).toMatch(/^cpu:native: \d{3,} passed, 0 failed, 0 skipped$/);
  await checkAgainstReference(executor, { runs: 8, seed: 3, largeShare: 0.5 });
  await checkLayouts(executor, [executor.backend.description]);
  await checkBricks(executor);
}

test.each(["gcc-8", "clang-23"])("%s passes conformance", async (name) => {
  await expectConformance(await openFor("avx2", tool(name), "-march=haswell"));
});

// Each dtype costs many runs of the compiler, so the other vector widths share them out. Both take the cases with none.
const forDtypes = (parity) => (name) => {
  const index = DTYPES.indexOf(/ on (\w+)/.exec(name)?.[1]);
  return index < 0 || index % 2 === parity;
};

test("sse2 passes conformance for half of the dtypes", async () => {
  await expectConformance(await openFor("sse2", tool("gcc-16"), "-march=x86-64"), forDtypes(0));
});

test("64-byte vectors pass conformance for the other half, as portable C", async () => {
  const { sse2 } = ISAS;
  onTestFinished(() => Object.assign(ISAS, { sse2 }));
  Object.assign(ISAS, { sse2: { name: "portable", machine: { ...ISAS.portable.machine, vectorBytes: 64 } } });
  await expectConformance(await openFor("portable", "clang", "-mavx2"), forDtypes(1));
});

/** Kernels large enough to use every register, printed for a machine that need not be this one. */
async function sourcesFor(isa) {
  const engine = {
    name: isa.name,
    notes: [],
    machine: isa.machine,
    print: (program) => printC(program, isa),
  };
  const executor = await createExecutor({
    backend: { name: "print", open: async () => backendOver(engine, []) },
  });
  return ["int8", "float16", "float64"].flatMap((dtype) => {
    const x = tensor([[1, 0]], { dtype });
    const { values, indices } = ops.cummax(x, 1, { indexDtype: "int64" });
    const folds = [
      ops.gather(x, 1, indices),
      ops.amin(values, 1),
      ops.sum(ops.sqrt(ops.xlogy(x, ops.exp(x))), 1),
    ];
    const transposed = ops.neg(
      ops.transpose(ops.cumsum(tensor(new Float32Array(2 ** 16), { shape: [2 ** 13, 8], dtype }), 1), 0, 1),
    );
    return executor
      .explain([folds, transposed, DTYPES.map((to) => ops.cast(x, to))])
      .kernels.map(({ source }) => source);
  });
}

const X86 = [
  ["portable", "-march=x86-64"],
  ["sse2", "-march=x86-64"],
  ["avx2", "-march=haswell"],
  ["avx512", "-march=skylake-avx512"],
  // What opening drops to if avx512 fails.
  ["avx2", "-march=skylake-avx512"],
];
const CLANG = [...X86, ["neon", "--target=aarch64-linux-gnu"]];

describe.each([
  ["gcc-7", X86],
  ["gcc-16", X86],
  ["gcc-arm-15", [["neon", "-march=armv8-a"]]],
  ["clang-8", CLANG],
  ["clang-23", CLANG],
])("%s", (name, targets) => {
  test.each(targets)("builds the probe and kernels for %s with %s", async (isa, flag) => {
    const kernels = await sourcesFor(ISAS[isa]);
    expect(kernels.length).toBeGreaterThanOrEqual(3);
    const cwd = scratchFolder();
    const files = [printC(probeFor(ISAS[isa].machine), ISAS[isa]), ...kernels].map((source, index) => {
      writeFileSync(join(cwd, `${index}.c`), source);
      return `${index}.c`;
    });
    await promisify(execFile)(
      tool(name),
      [flag, "-O1", "-Werror", "-Wno-tautological-compare", "-c", ...files],
      { cwd },
    );
  });
});

test("many random graphs are clean under AddressSanitizer and UBSan", async () => {
  expect(await sanitizeRandomGraphs({ runs: 30, seed: 4, largeShare: 0.3 })).toBeGreaterThan(45);
});

test("drawn layouts read and write nothing outside their arrays", async () => {
  // The sanitizer cannot see into assembly, which the baseline target does not use to reach memory.
  const script = `
    import { checkLayouts } from "./test/drawn-layouts.mjs";
    console.log(await checkLayouts(await createExecutor({ backend }), [5, 6]));`;
  expect(await underSanitizers(script, "-march=x86-64")).toBe("32");
});
