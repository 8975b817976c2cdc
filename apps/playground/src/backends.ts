import { messageOf } from "@opfuse/core/internal";
import { type BackendName, createExecutor, type Executor, OpfuseError } from "opfuse";

/** The first works in every browser. */
export const BACKENDS: readonly BackendName[] = ["cpu:wasm", "gpu:webgpu", "gpu:gpujs", "reference"];

const opened = new Map<BackendName, Promise<Executor>>();

/** Each opens when it is first used, since a GPU can take seconds. */
export function executorOn(backend: BackendName): Promise<Executor> {
  const executor = opened.get(backend) ?? createExecutor({ backend });
  opened.set(backend, executor);
  return executor;
}

export const isUnsupported = (error: unknown): boolean =>
  error instanceof OpfuseError && error.code === "UNSUPPORTED";

/** A backend's refusal advises `fallback`, which is for code. The page has remedies of its own. */
export const withoutAdvice = (error: unknown): string => messageOf(error).replace(/ Set fallback .*/, "");
