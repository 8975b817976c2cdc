import { messageOf } from "@opfuse/core/internal";
import { type BackendName, createExecutor, type Executor, OpfuseError } from "opfuse";

const BROWSER_BACKENDS: readonly BackendName[] = ["cpu:wasm", "gpu:webgpu", "gpu:gpujs", "reference"];

/** Each backend's executor, or why it did not open. */
export type Backends = ReadonlyMap<string, Executor | string>;

export async function openBackends(): Promise<Backends> {
  const open = async (backend: BackendName) =>
    [backend, await createExecutor({ backend }).catch(messageOf)] as const;
  return new Map(await Promise.all(BROWSER_BACKENDS.map(open)));
}

export const isUnsupported = (error: unknown): boolean =>
  error instanceof OpfuseError && error.code === "UNSUPPORTED";

/** A backend's refusal advises `fallback`, which is for code. The page has remedies of its own. */
export const withoutAdvice = (error: unknown): string => messageOf(error).replace(/ Set fallback .*/, "");
