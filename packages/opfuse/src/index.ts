export { type CpuOptions, cpu } from "@opfuse/backend-cpu";
export { reference } from "@opfuse/backend-reference";
export * from "@opfuse/core";
export type {
  Compiled,
  Evaluated,
  EvaluateOptions,
  Executor,
  Explanation,
  KernelReport,
  MemoryUse,
  Stream,
  StreamOptions,
  Tree,
} from "@opfuse/executor";
export * from "@opfuse/formula";
export * from "@opfuse/grad";
export * from "@opfuse/ops";
export type { BackendName } from "./backends.js";
export type { Config } from "./config.js";
export { createExecutor, evaluate } from "./executor.js";
