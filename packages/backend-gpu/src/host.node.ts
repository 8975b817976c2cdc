import { type Backend, OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import type { GpuOptions } from "./options.js";
import { missingPeer } from "./peers.js";

export const GPUJS_MODE: "webgl2" | "webgpu" = "webgpu";

export const NO_ADAPTER_REMEDY =
  process.platform === "linux"
    ? "Install libvulkan1 and your GPU's Vulkan driver. On an NVIDIA machine with no display, also copy nvidia_icd.json " +
      "from /etc/vulkan/icd.d or /usr/share/vulkan/icd.d, change libGLX_nvidia.so.0 to libEGL_nvidia.so.0 in the copy, " +
      "and set VK_DRIVER_FILES to its path."
    : "Install your GPU's driver.";

/** What the dynamic linkers of glibc and of musl say when Dawn needs more than the system has. */
const LINKER_REFUSAL = /GLIBC|libstdc\+\+|ld-linux|Error relocating/;

/** The package is there, so installing it again would not help. */
function systemTooOld(cause: unknown): OpfuseError {
  return new OpfuseError(
    "BACKEND_UNAVAILABLE",
    "Dawn, in the webgpu package, needs glibc 2.34 and the libstdc++ of GCC 12, and does not run on musl. " +
      `Use a system or container as new as Debian 12 or Ubuntu 22.04, or use the cpu backend. (${messageOf(cause).split("\n")[0]})`,
    { cause },
  );
}

// Dawn crashes if its instance is collected while a device is in use. A module can be collected; a global cannot.
const INSTANCE = Symbol.for("opfuse.dawn");

export async function webGpu(): Promise<GPU | undefined> {
  const dawn = await import("webgpu").catch((cause: unknown) => {
    throw LINKER_REFUSAL.test(messageOf(cause)) ? systemTooOld(cause) : missingPeer("webgpu@0.6", cause);
  });
  const globals = globalThis as { [INSTANCE]?: GPU };
  globals[INSTANCE] ??= dawn.create([]);
  return globals[INSTANCE];
}

export async function openCuda(options: GpuOptions): Promise<Backend> {
  return (await import("./cuda/backend.js")).openCuda(options);
}
