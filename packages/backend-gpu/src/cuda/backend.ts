import { DiskCache } from "@opfuse/codegen/internal/disk-cache";
import { type Backend, OpfuseError } from "@opfuse/core";
import { BACKEND_CONTRACT, type ExtendedLimits, messageOf } from "@opfuse/core/internal";
import type { GpuOptions } from "../options.js";
import { findCard } from "./card.js";
import { loadDriver } from "./driver.js";
import { Helper } from "./helper.js";
import { Launcher } from "./launcher.js";
import { addressOf, type DeviceBuffer, Memory } from "./memory.js";
import { Modules } from "./modules.js";
import { ACCURACY, canCompute, FUSION_LIMITS, PtxCompiler } from "./ptx/compiler.js";
import { Staging } from "./staging.js";
import { Stream } from "./stream.js";

const UNPROVEN =
  "gpu:cuda has not been tested on a real card. Check yours: opfuse doctor --conformance --backend gpu:cuda";

type Undo = () => void | Promise<void>;

export async function openCuda(options: GpuOptions): Promise<Backend<DeviceBuffer>> {
  const undos: Undo[] = [];
  const dispose = async (): Promise<void> => {
    for (const undo of undos.splice(0).reverse()) await undo();
  };
  try {
    return { ...(await assemble(options, (undo) => undos.push(undo))), dispose };
  } catch (cause) {
    await dispose();
    throw new OpfuseError("BACKEND_UNAVAILABLE", messageOf(cause), { cause });
  }
}

async function assemble(
  { ordinal = 0, cacheDir }: GpuOptions,
  onDispose: (undo: Undo) => void,
): Promise<Omit<Backend<DeviceBuffer>, "dispose">> {
  loadDriver();
  const helper = new Helper();
  onDispose(() => helper.stop());
  await helper.call("cuInit", 0);
  const { device, memoryBytes, target, description } = findCard(ordinal);

  // The primary context is the one that all of a process's threads and libraries share.
  const context = await helper.query("cuDevicePrimaryCtxRetain", (out) => [out, device]);
  onDispose(() => helper.attempt("cuDevicePrimaryCtxRelease_v2", device));
  await helper.call("cuCtxSetCurrent", context);
  const stream = new Stream(context, helper);
  onDispose(() => stream.destroy());
  const staging = await Staging.open(stream, helper);
  onDispose(() => staging.release());
  const cache = await DiskCache.open(cacheDir, "cubin");
  const modules = new Modules(stream, helper, cache, target);
  onDispose(() => modules.unloadAll());
  const memory = new Memory(stream);
  const launcher = new Launcher(stream, memory, staging, modules);
  onDispose(() => launcher.release());

  const compiler = new PtxCompiler();
  const limits: ExtendedLimits = {
    ...FUSION_LIMITS,
    float64: true,
    bufferBytes: memoryBytes,
    totalBytes: memoryBytes,
  };
  return {
    contract: BACKEND_CONTRACT,
    info: { name: "gpu:cuda", description, notes: [UNPROVEN, ...cache.notes], accuracy: ACCURACY },
    limits,
    supports: canCompute,
    compile: (group) => launcher.kernelOf(compiler.compile(group)),
    allocate: (bytes) => memory.allocate(bytes),
    free: (buffer) => memory.free(buffer),
    async write(buffer, data, signal) {
      await memory.place([buffer], signal);
      await staging.write(addressOf(buffer), data, signal);
    },
    read: (buffer, data, signal) => staging.read(addressOf(buffer), data, signal),
    flush: (signal) => launcher.flush(signal),
    synchronize: () => stream.drain(),
  };
}
