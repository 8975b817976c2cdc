import type { Tensor } from "@opfuse/core";
import type { Executor } from "@opfuse/executor";
import type { Parts } from "./expression.js";

export interface ConformanceCase {
  readonly name: string;
  /** Rejects if the backend is wrong. An `UNSUPPORTED` error means that the case does not apply to it. */
  run(executor: Executor): Promise<void>;
}

/** Tests the code and not the class, since the executor may come from another copy of opfuse. */
export const hasCode = (error: unknown, code: string): boolean =>
  (error as { code?: unknown } | undefined)?.code === code;

export function isSupported(executor: Executor, trees: readonly Parts<Tensor>[]): boolean {
  try {
    executor.explain(trees);
    return true;
  } catch (error) {
    if (hasCode(error, "UNSUPPORTED")) return false;
    throw error;
  }
}
