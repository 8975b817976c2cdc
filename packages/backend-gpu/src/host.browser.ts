import { type Backend, OpfuseError } from "@opfuse/core";
import type { GpuOptions } from "./options.js";

export const GPUJS_MODE: "webgl2" | "webgpu" = "webgl2";

export const NO_ADAPTER_REMEDY =
  "Use a browser that has WebGPU, on a page served over HTTPS or from localhost.";

export const webGpu = async (): Promise<GPU | undefined> => navigator.gpu;

export async function openCuda(_options: GpuOptions): Promise<Backend> {
  throw new OpfuseError(
    "BACKEND_UNAVAILABLE",
    "A browser cannot load NVIDIA's driver. Use Node, or gpu:webgpu.",
  );
}
