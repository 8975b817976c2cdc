import type { BackendFactory } from "@opfuse/core";
import { open } from "#open";
import { checkNpuOptions, type NpuOptions } from "./options.js";

export type { NpuOptions };

/** Huawei Ascend, through the CANN installation at `$ASCEND_HOME_PATH`. */
export function npu(options?: NpuOptions): BackendFactory {
  checkNpuOptions(options);
  const chosen = { ...options };
  return { name: "npu", open: () => open(chosen) };
}
