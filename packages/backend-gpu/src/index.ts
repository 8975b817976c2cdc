import type { BackendFactory } from "@opfuse/core";
import { checkGpuOptions, type GpuOptions } from "./options.js";
import { openWebGpu } from "./webgpu/backend.js";

export type { GpuOptions };

export function gpu(options: GpuOptions = {}): BackendFactory {
  checkGpuOptions(options);
  return { name: "gpu", open: () => openWebGpu(options) };
}
