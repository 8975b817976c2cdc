import { type BackendFactory, OpfuseError } from "@opfuse/core";
import { type CpuOptions, checkCpuOptions } from "./options.js";

export type { CpuOptions };

export function cpu(options?: CpuOptions): BackendFactory {
  checkCpuOptions(options);
  return {
    name: "cpu",
    open: () => Promise.reject(new OpfuseError("BACKEND_UNAVAILABLE", "It has no engine yet.")),
  };
}
