// gpu.js on WebGL2, or on a WebGPU device of ours. Some of what this uses is missing from gpu.js's typings, which is
// why its version is pinned.
import { OpfuseError } from "@opfuse/core";
import { GPUJS_MODE } from "#host";
import { Device, deviceLost, isSoftware, outOfDeviceMemory } from "../device.js";
import type { GpuOptions } from "../options.js";
import { missingPeer } from "../peers.js";

/** A kernel's result, still on the device. */
export interface Handle {
  readonly type: string;
  toArray(): Float32Array | Promise<Float32Array>;
  delete(): void;
}

export type Argument = number | Handle | Float32Array;

export interface GpuJsKernel {
  (...args: Argument[]): Handle | Promise<Handle>;
  readonly kernel: { build(...args: Argument[]): unknown; uniform1fCache?: object };
  setOutput(output: number[]): void;
  destroy(): void;
}

interface GpuJs {
  createKernel(source: string, settings: object): GpuJsKernel;
  addFunction(source: string, settings: object): void;
  addNativeFunction(name: string, source: string): void;
}

interface Library {
  readonly GPU: new (settings: object) => GpuJs;
  readonly WebGPUContext: object;
}

export interface Driver {
  readonly gpu: GpuJs;
  readonly description: string;
  readonly software: boolean;
  /** Storage bindings or texture units, less one for the result. */
  readonly arrays: number;
  build(kernel: GpuJsKernel, args: readonly Argument[]): unknown;
  /** Rejects if the device fails during `work`, which gpu.js would not notice. */
  checked<T>(work: () => T | Promise<T>): Promise<T>;
  synchronize(): unknown;
  close(): void;
}

export const OF_TWO_NUMBERS = { argumentTypes: ["Number", "Number"], returnType: "Number" };

export async function openDriver(options: GpuOptions): Promise<Driver> {
  const imported = await import("gpu.js").catch((cause: unknown) => {
    throw missingPeer("gpu.js@2.24.1", cause);
  });
  const library = (imported as unknown as { default: Library }).default;
  return GPUJS_MODE === "webgpu" || options.device ? onWebGpu(library, options) : onWebGl2(library, options);
}

async function onWebGpu({ GPU, WebGPUContext }: Library, options: GpuOptions): Promise<Driver> {
  const device = await Device.open(options);
  const context = { device: device.gpu, isLost: false };

  /** gpu.js has no setting for a device, and its own is shared with the rest of the program. */
  function withOurDevice<T>(work: () => T): T {
    const { acquire, isSupported } = Object.getOwnPropertyDescriptors(WebGPUContext) as PropertyDescriptorMap;
    Object.defineProperties(WebGPUContext, {
      acquire: { value: async () => context },
      isSupported: { get: () => true },
    });
    try {
      return work();
    } finally {
      Object.defineProperties(WebGPUContext, { acquire, isSupported });
    }
  }

  const gpu = withOurDevice(() => new GPU({ mode: "webgpu" }));
  // This mode takes no native functions, so it must trust the driver to compare a NaN properly.
  gpu.addFunction(
    "function isNumber(x, infinity) { if (x <= infinity) return 1; return 0; }",
    OF_TWO_NUMBERS,
  );
  return {
    gpu,
    description: `gpu.js on WebGPU, on ${device.name}`,
    software: device.software,
    arrays: device.gpu.limits.maxStorageBuffersPerShaderStage - 1,
    build: ({ kernel }, args) => withOurDevice(() => kernel.build(...args)),
    checked: (work) => device.checked(work),
    synchronize: () => device.finish(),
    close: () => device.close(),
  };
}

function onWebGl2({ GPU }: Library, { powerPreference = "high-performance" }: GpuOptions): Driver {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl2", {
    powerPreference,
    antialias: false,
    depth: false,
  });
  if (!gl?.getExtension("EXT_color_buffer_float")) {
    throw new OpfuseError(
      "BACKEND_UNAVAILABLE",
      "This browser has no WebGL2 that renders to floats. Turn on its hardware acceleration, or use cpu.",
    );
  }
  // gpu.js resizes its canvas to the largest output before every run, though nothing is drawn there.
  const gpu = new GPU({ mode: "webgl2", context: gl, canvas: {} });
  gpu.addNativeFunction(
    "isNumber",
    "float isNumber(float x, float infinity) { return float((floatBitsToInt(x) & 0x7fffffff) <= 0x7f800000); }",
  );
  const name: string = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  const check = (): void => {
    const error = gl.getError();
    if (gl.isContextLost()) throw deviceLost("its WebGL context is gone");
    if (error === gl.OUT_OF_MEMORY) throw outOfDeviceMemory("WebGL refused a texture");
    if (error !== gl.NO_ERROR) throw new OpfuseError("DEVICE", `The GPU failed with WebGL error ${error}.`);
  };
  return {
    gpu,
    description: `gpu.js on WebGL2, on ${name}`,
    software: isSoftware(name),
    // WebGL2 promises 16 units.
    arrays: 15,
    build: ({ kernel }, args) => kernel.build(...args),
    async checked(work) {
      try {
        return await work();
      } finally {
        check();
      }
    },
    synchronize: () => gl.finish(),
    close: () => gl.getExtension("WEBGL_lose_context")?.loseContext(),
  };
}
