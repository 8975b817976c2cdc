// The native engine under other compilers, vector widths and sanitizers. Needs an x86-64 Linux with GCC and Clang.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { DTYPES, tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { expect, onTestFinished, test } from "vitest";
import { runConformance } from "../../conformance/src/index.ts";
import { checkAgainstReference } from "../../conformance/src/internal.ts";
import { backendOver } from "../src/backend.js";
import { ISAS } from "../src/native/isa.js";
import { printC } from "../src/native/print.js";
import { open, sanitizeRandomGraphs, scratchFolder } from "./support.js";

async function expectConformance(executor) {
  expect(String(await runConformance(executor))).toMatch(/^cpu:native: \d{4} passed, 0 failed, 0 skipped$/);
  await checkAgainstReference(executor, { runs: 8, seed: 3, largeShare: 0.5 });
}

test.each([
  ["gcc", "-march=x86-64", "sse2"],
  ["gcc", "-march=haswell", "avx2"],
  ["clang", "-march=haswell", "avx2"],
])("%s %s passes conformance", async (compiler, flag, isa) => {
  const executor = await open({ engine: "native", compiler, compilerFlags: [flag] });
  expect(executor.backend.description).toContain(`C for ${isa}`);
  await expectConformance(executor);
});

test("the schedule for 64-byte vectors passes conformance, as portable C", async () => {
  const { sse2 } = ISAS;
  onTestFinished(() => Object.assign(ISAS, { sse2 }));
  Object.assign(ISAS, { sse2: { name: "portable", machine: { ...ISAS.portable.machine, vectorBytes: 64 } } });
  const executor = await open({ engine: "native", compiler: "clang", compilerFlags: ["-mavx2", "-O1"] });
  expect(executor.backend.description).toContain("C for portable");
  await expectConformance(executor);
});

/** Kernels that between them use every instruction, printed for a machine that need not be this one. */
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
  return DTYPES.flatMap((dtype) => {
    const x = tensor([[1, 0]], { dtype });
    const { values, indices } = ops.cummax(x, 1, { indexDtype: "int64" });
    const folds = [
      ops.gather(x, 1, indices),
      ops.amin(values, 1),
      ops.sum(ops.sqrt(ops.xlogy(x, ops.exp(x))), 1),
    ];
    return executor.explain([folds, DTYPES.map((to) => ops.cast(x, to))]).kernels.map(({ source }) => source);
  });
}

test.each([
  ["neon", "clang", "--target=aarch64-linux-gnu"],
  ["avx512", "gcc", "-march=skylake-avx512"],
  ["avx512", "clang", "-march=skylake-avx512"],
])("kernels for %s assemble with %s %s", async (isa, compiler, flag) => {
  const output = join(scratchFolder(), "kernel.o");
  const sources = await sourcesFor(ISAS[isa]);
  expect(sources.length).toBeGreaterThanOrEqual(DTYPES.length);
  for (const input of sources)
    execFileSync(
      compiler,
      [flag, "-O1", "-Werror", "-Wno-tautological-compare", "-c", "-x", "c", "-", "-o", output],
      { input },
    );
});

test("many random graphs are clean under AddressSanitizer and UBSan", async () => {
  expect(await sanitizeRandomGraphs({ runs: 60, seed: 4, largeShare: 0.3 })).toBeGreaterThan(45);
});
