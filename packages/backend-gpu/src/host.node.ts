import { missingPeer } from "./peers.js";

export const GPUJS_MODE: "webgl2" | "webgpu" = "webgpu";

export const NO_ADAPTER_REMEDY = "Install your GPU's driver; on Linux, its Vulkan driver and libvulkan1.";

// Dawn crashes if its instance is collected while a device is in use. A module can be collected; a global cannot.
const INSTANCE = Symbol.for("opfuse.dawn");

export async function webGpu(): Promise<GPU | undefined> {
  const dawn = await import("webgpu").catch((cause: unknown) => {
    throw missingPeer("webgpu@0.6", cause);
  });
  const globals = globalThis as { [INSTANCE]?: GPU };
  globals[INSTANCE] ??= dawn.create([]);
  return globals[INSTANCE];
}
