import { checkOptions, oneOf } from "@opfuse/core/internal";

export interface GpuOptions {
  /** By default, `webgpu` where it can open, else `gpujs`. */
  engine?: "webgpu" | "gpujs";
  /** Which adapter to ask for. The default is `"high-performance"`. */
  powerPreference?: "high-performance" | "low-power";
  /** Your own `GPUDevice`, which is never destroyed. Typed by shape, so that you need no WebGPU typings. */
  device?: { readonly queue: object; readonly lost: Promise<unknown> };
}

export function checkGpuOptions(options: unknown): void {
  checkOptions("gpu", options, {
    engine: oneOf(["webgpu", "gpujs"]),
    powerPreference: oneOf(["high-performance", "low-power"]),
    device: {
      expected: "a GPUDevice",
      accepts: (device) => typeof (device as GPUDevice | null)?.createComputePipelineAsync === "function",
    },
  });
}
