// Finding a WebGPU device, and hearing of its failures, which WebGPU reports only to those who ask.
import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { NO_ADAPTER_REMEDY, webGpu } from "#host";
import type { GpuOptions } from "./options.js";

/** A device gets only WebGPU's defaults unless it asks for more. */
const RAISED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
] as const;

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render/i;

export const isSoftware = (name: string): boolean => SOFTWARE.test(name);

export function deviceLost(reason: string): OpfuseError {
  return new OpfuseError(
    "DEVICE",
    `The GPU was lost (${reason}), and its resident tensors with it. Create a new executor.`,
  );
}

export function outOfDeviceMemory(reason: string): OpfuseError {
  return new OpfuseError(
    "OUT_OF_MEMORY",
    `The GPU is out of memory (${reason}). Dispose of resident tensors, or split the work into smaller parts.`,
  );
}

const failure = (reason: string, cause: unknown): OpfuseError =>
  new OpfuseError("DEVICE", `The GPU failed: ${reason}`, { cause });

export class Device {
  readonly name: string;
  readonly software: boolean;
  #lost: string | undefined;

  private constructor(
    readonly gpu: GPUDevice,
    private readonly owned: boolean,
  ) {
    const { vendor, architecture, device, description, isFallbackAdapter } = gpu.adapterInfo;
    // NVIDIA's description gives only the driver's version.
    this.name = description ? `${device} (${description})` : `${vendor} ${architecture}`;
    this.software = isFallbackAdapter || isSoftware(`${architecture} ${this.name}`);
    void gpu.lost.then(({ message, reason }) => {
      this.#lost = message || reason;
    });
  }

  static async open({ device, powerPreference = "high-performance" }: GpuOptions): Promise<Device> {
    if (device) return new Device(device as GPUDevice, false);
    const adapter = await (await webGpu())?.requestAdapter({ powerPreference });
    if (!adapter) throw new OpfuseError("BACKEND_UNAVAILABLE", `WebGPU has no adapter. ${NO_ADAPTER_REMEDY}`);
    const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((limit) => [limit, adapter.limits[limit]]));
    const requiredFeatures: GPUFeatureName[] = adapter.features.has("subgroups") ? ["subgroups"] : [];
    return new Device(await adapter.requestDevice({ requiredLimits, requiredFeatures }), true);
  }

  /** Only if it is fixed, and WGSL can number the subgroups: it does not say which invocations share one. */
  async subgroupSize(): Promise<number | undefined> {
    const { subgroupMinSize, subgroupMaxSize } = this.gpu.adapterInfo;
    if (!this.gpu.features.has("subgroups") || subgroupMinSize !== subgroupMaxSize) return undefined;
    // A caller's own device need not come from the webgpu package.
    const api = await webGpu().catch(() => undefined);
    return api?.wgslLanguageFeatures.has("subgroup_id") ? subgroupMinSize : undefined;
  }

  checkAlive(): void {
    if (this.#lost) throw deviceLost(this.#lost);
  }

  /** A lost device finishes at once, and says that it is lost first. */
  async finish(): Promise<void> {
    const [outcome] = await Promise.allSettled([this.gpu.queue.onSubmittedWorkDone()]);
    this.checkAlive();
    if (outcome.status === "rejected") throw failure(messageOf(outcome.reason), outcome.reason);
  }

  /** Rejects if any call that `work` makes before its first pause fails, or if the device is lost. */
  async checked<T>(work: () => T | Promise<T>): Promise<T> {
    this.gpu.pushErrorScope("validation");
    this.gpu.pushErrorScope("out-of-memory");
    const running = Promise.allSettled([(async () => work())()]);
    const [memory, invalid] = await Promise.all([this.gpu.popErrorScope(), this.gpu.popErrorScope()]);
    const [outcome] = await running;

    this.checkAlive();
    if (memory) throw outOfDeviceMemory(memory.message.split("\n")[0]);
    if (invalid) throw failure(invalid.message, invalid);
    if (outcome.status === "fulfilled") return outcome.value;
    throw failure(messageOf(outcome.reason), outcome.reason);
  }

  close(): void {
    if (this.owned) this.gpu.destroy();
  }
}
