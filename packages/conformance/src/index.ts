import { OpfuseError } from "@opfuse/core";
import { aFunction, checkOptions, messageOf, show } from "@opfuse/core/internal";
import type { Executor } from "@opfuse/executor";
import { type ConformanceCase, hasCode } from "./case.js";
import { longFoldCases } from "./long-folds.js";
import { longRoutineCases } from "./long-routines.js";
import { pitfallCases } from "./pitfalls/index.js";
import { recordedCases } from "./recorded.js";

export type { ConformanceCase };

/** Every case, for a test runner to register one by one. They are quickest in this order. */
export const conformanceCases: readonly ConformanceCase[] = Object.freeze([
  ...recordedCases,
  ...longFoldCases,
  ...longRoutineCases,
  ...pitfallCases,
]);

export type CaseResult =
  | { readonly name: string; readonly status: "passed" }
  | { readonly name: string; readonly status: "failed"; readonly message: string }
  | { readonly name: string; readonly status: "skipped"; readonly reason: string };

export interface ConformanceOptions {
  /** Picks cases by name. */
  filter?: (name: string) => boolean;
  onResult?: (result: CaseResult) => void;
}

export interface ConformanceReport {
  readonly backend: string;
  readonly passed: number;
  readonly failed: readonly { readonly name: string; readonly message: string }[];
  /** The cases that the backend refused as `UNSUPPORTED`. */
  readonly skipped: readonly { readonly name: string; readonly reason: string }[];
  /** The counts, then a line for each failure. */
  toString(): string;
}

async function resultOf({ name, run }: ConformanceCase, executor: Executor): Promise<CaseResult> {
  try {
    await run(executor);
    return { name, status: "passed" };
  } catch (error) {
    const message = messageOf(error);
    return hasCode(error, "UNSUPPORTED")
      ? { name, status: "skipped", reason: message }
      : { name, status: "failed", message };
  }
}

/** Holds an executor's backend to PyTorch's results, within the error bounds that the backend declares. */
export async function runConformance(
  executor: Executor,
  options?: ConformanceOptions,
): Promise<ConformanceReport> {
  if (typeof executor?.evaluate !== "function") {
    throw new OpfuseError(
      "CONFIG",
      `runConformance: got ${show(executor)}. Pass an executor: await createExecutor({ backend }).`,
    );
  }
  checkOptions("runConformance", options, { filter: aFunction, onResult: aFunction });
  const results: CaseResult[] = [];
  for (const each of conformanceCases) {
    if (options?.filter && !options.filter(each.name)) continue;
    const result = await resultOf(each, executor);
    results.push(result);
    options?.onResult?.(result);
  }

  const backend = executor.backend.name;
  const failed = results.filter((result) => result.status === "failed");
  const skipped = results.filter((result) => result.status === "skipped");
  const passed = results.length - failed.length - skipped.length;
  const lines = [
    `${backend}: ${passed} passed, ${failed.length} failed, ${skipped.length} skipped`,
    ...failed.map(({ name, message }) => `  ${name}: ${message}`),
  ];
  return { backend, passed, failed, skipped, toString: () => lines.join("\n") };
}
