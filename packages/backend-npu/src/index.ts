import type { BackendFactory } from "@opfuse/core";
import { checkNpuOptions, type NpuOptions } from "./options.js";

export type { NpuOptions };

/** Huawei Ascend, through the CANN installation at `$ASCEND_HOME_PATH`. */
export function npu(options?: NpuOptions): BackendFactory {
  checkNpuOptions(options);
  const chosen = { ...options };
  // The import waits for `open`, so that a list of backends moves on if koffi does not load.
  return { name: "npu", open: async () => (await import("#open")).open(chosen) };
}
