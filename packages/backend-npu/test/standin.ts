// Steers the stand-in for CANN. Every test starts on a healthy A2, and must end with nothing alive and no rule broken.
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Tensor } from "@opfuse/core";
import { createExecutor, type Executor } from "@opfuse/executor";
import koffi from "koffi";
import { beforeEach, expect, onTestFinished, vi } from "vitest";
import { type NpuOptions, npu } from "../src/index.js";
import { buildStandin } from "../standin/build.mjs";

const home: string = buildStandin();

/** All loaded now, because a link to one of them does not lead to its dependencies. */
export const libraries = Object.fromEntries(
  readdirSync(join(home, "lib64")).map((file) => [file, koffi.load(join(home, "lib64", file))]),
);
const control = libraries["libacl_rt.so"];
const reset = control.func("void standinReset()");
const setCard = control.func("void standinConfigure(const char *, bool, int, uint64_t, const char *)");
const setFailure = control.func("void standinInject(const char *, int, int, int)");
const readReport = control.func("const char *standinReport()");

export const SOCS = {
  "910A": "Ascend910A",
  "310P": "Ascend310P3",
  A2: "Ascend910B4",
  A3: "Ascend910_9362",
  950: "Ascend950PR_9579",
};

interface Report {
  live: Record<string, number>;
  calls: Record<string, number>;
  launches: string[];
  violations: string[];
  allocatedBytes: number;
}

export const report = (): Report => JSON.parse(readReport());

export function configure({
  soc = SOCS.A2,
  saturates = false,
  latencyMs = 0,
  memoryBytes = 2 ** 31,
  miscompiled = "",
}) {
  setCard(soc, saturates, latencyMs, memoryBytes, miscompiled);
}

export function inject(name: string, status: number, { skip = 0, times = 1 } = {}) {
  setFailure(name, status, skip, times);
}

/** The rules broken so far, which are then forgiven. */
export function takeViolations(): string[] {
  const { violations } = report();
  reset();
  return violations;
}

export const expectBroken = (rule: RegExp) => expect(takeViolations()).toEqual([expect.stringMatching(rule)]);

export function useStandin() {
  beforeEach(() => {
    reset();
    vi.stubEnv("ASCEND_HOME_PATH", home);
    // These hooks run last first, so this one follows every disposal.
    onTestFinished(() => {
      const { live, violations } = report();
      expect({ live, violations }).toEqual({ live: {}, violations: [] });
    });
  });
}

/** Points ASCEND_HOME_PATH at an installation with just these libraries, each a link to one of the stand-in's. */
export function install(links: Record<string, string>): string {
  const root = mkdtempSync(join(tmpdir(), "cann-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "lib64"));
  for (const [name, target] of Object.entries(links))
    symlinkSync(join(home, "lib64", target), join(root, "lib64", name));
  vi.stubEnv("ASCEND_HOME_PATH", root);
  return root;
}

/** Without aclrtc, an executor opens quickly, and runs op by op. */
export const WITHOUT_COMPILER = Object.fromEntries(
  Object.keys(libraries).flatMap((file) => (file === "libacl_rtc.so" ? [] : [[file, file]])),
);

export async function open(
  config: Partial<Parameters<typeof createExecutor>[0]> = {},
  options?: NpuOptions,
): Promise<Executor> {
  const executor = await createExecutor({ backend: npu(options), ...config });
  onTestFinished(() => executor.dispose());
  return executor;
}

/** A graph's elements in row-major order, and what the card was asked to run for them. */
export async function traced(executor: Executor, graph: Tensor) {
  const before = report().launches.length;
  const values = [(await executor.evaluate(graph)).toArray()].flat(Infinity);
  return { values, launches: report().launches.slice(before) };
}

export const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));
