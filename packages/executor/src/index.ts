export type { Tree } from "@opfuse/core/internal";
export { createExecutor } from "./executor.js";
export type { Explanation, KernelReport } from "./planning/explain.js";
export type { MemoryUse } from "./running/pool.js";
export type {
  Compiled,
  Evaluated,
  EvaluateOptions,
  Executor,
  ExecutorOptions,
  Stream,
  StreamOptions,
} from "./types.js";
