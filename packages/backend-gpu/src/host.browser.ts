export const GPUJS_MODE: "webgl2" | "webgpu" = "webgl2";

export const NO_ADAPTER_REMEDY =
  "Use a browser that has WebGPU, on a page served over HTTPS or from localhost.";

export const webGpu = async (): Promise<GPU | undefined> => navigator.gpu;
