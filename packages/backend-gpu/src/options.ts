import { anInteger, aText, checkOptions, oneOf } from "@opfuse/core/internal";

export interface GpuOptions {
  /** By default, `webgpu` where it can open, else `gpujs`. `cuda` is used only when it is named. */
  engine?: "webgpu" | "gpujs" | "cuda";
  /** Which adapter to ask for. The default is `"high-performance"`. */
  powerPreference?: "high-performance" | "low-power";
  /** Your own `GPUDevice`, which is never destroyed. Typed by shape, so that you need no WebGPU typings. */
  device?: { readonly queue: object; readonly lost: Promise<unknown> };
  /** For `cuda`: which card, of those that `CUDA_VISIBLE_DEVICES` leaves. The default is 0. */
  ordinal?: number;
  /** For `cuda`: where compiled kernels are kept. By default `$OPFUSE_CACHE_DIR`, else the user's cache folder. */
  cacheDir?: string;
}

export function checkGpuOptions(options: unknown): void {
  checkOptions("gpu", options, {
    engine: oneOf(["webgpu", "gpujs", "cuda"]),
    powerPreference: oneOf(["high-performance", "low-power"]),
    device: {
      expected: "a GPUDevice",
      accepts: (device) => typeof (device as GPUDevice | null)?.createComputePipelineAsync === "function",
    },
    ordinal: anInteger(0, 1023),
    cacheDir: aText,
  });
}
