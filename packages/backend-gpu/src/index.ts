import { type Backend, type BackendFactory, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { GPUJS_MODE, openCuda } from "#host";
import { openGpuJs } from "./gpujs/backend.js";
import { checkGpuOptions, type GpuOptions } from "./options.js";
import { openWebGpu } from "./webgpu/backend.js";

export type { GpuOptions };

async function openEither(options: GpuOptions): Promise<Backend> {
  try {
    return await openWebGpu(options);
  } catch (refusal) {
    const note = `gpu:webgpu did not open: ${messageOf(refusal)}`;
    // In Node, gpu.js needs WebGPU too.
    if (GPUJS_MODE === "webgpu") throw refusal;
    const backend = await openGpuJs(options).catch((cause: unknown) => {
      throw new OpfuseError("BACKEND_UNAVAILABLE", `${note}\ngpu:gpujs did not open: ${messageOf(cause)}`, {
        cause,
      });
    });
    return { ...backend, info: { ...backend.info, notes: [note, ...backend.info.notes] } };
  }
}

/**
 * Generated WGSL on WebGPU or, in a browser that has only WebGL2, generated gpu.js kernels.
 * With `engine: "cuda"`, in Node, generated PTX on NVIDIA's driver.
 */
export function gpu(options: GpuOptions = {}): BackendFactory {
  checkGpuOptions(options);
  const { engine } = options;
  const open = engine ? { webgpu: openWebGpu, gpujs: openGpuJs, cuda: openCuda }[engine] : openEither;
  return { name: engine ? `gpu:${engine}` : "gpu", open: () => open(options) };
}
