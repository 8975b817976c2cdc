import { type Backend, type BackendFactory, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { host } from "#host";
import { backendOver } from "./backend.js";
import { type CpuOptions, checkCpuOptions, MAX_THREADS } from "./options.js";
import { WasmEngine } from "./wasm/engine.js";

export type { CpuOptions };

async function open(options: CpuOptions): Promise<Backend> {
  const threads = options.threads ?? Math.min(host.cores(), MAX_THREADS);
  const notes: string[] = [];
  if (options.engine !== "wasm") {
    try {
      return backendOver(await host.openNative(options, threads), notes);
    } catch (cause) {
      if (options.engine) throw new OpfuseError("BACKEND_UNAVAILABLE", messageOf(cause), { cause });
      notes.push(`cpu:native did not open: ${messageOf(cause)}`);
    }
  }
  return backendOver(new WasmEngine(host, threads), notes);
}

/** Generated machine code where it can run, and generated WebAssembly elsewhere. Both are vectorised and threaded. */
export function cpu(options: CpuOptions = {}): BackendFactory {
  checkCpuOptions(options);
  const settings = { ...options };
  return { name: settings.engine ? `cpu:${settings.engine}` : "cpu", open: () => open(settings) };
}
