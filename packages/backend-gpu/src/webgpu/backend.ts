import type { Backend, Node } from "@opfuse/core";
import { BACKEND_CONTRACT, bytesPerElement, sizeOf } from "@opfuse/core/internal";
import { ALIGNMENT } from "../alignment.js";
import { Device } from "../device.js";
import { infoOf, TOTAL_BYTES } from "../info.js";
import type { GpuOptions } from "../options.js";
import { SCHEDULE_LIMITS } from "../schedule/limits.js";
import { compileInBatches } from "./batches.js";
import { DeviceBuffer } from "./buffer.js";
import { Compiler } from "./compiler.js";
import { Queue } from "./queue.js";
import { canCompute } from "./target.js";

/** Byte offsets are computed in 32 bits, and bound ranges are aligned. */
const usable = (bytes: number): number => Math.floor(Math.min(bytes, 2 ** 32) / ALIGNMENT) * ALIGNMENT;

export async function openWebGpu(options: GpuOptions): Promise<Backend<DeviceBuffer>> {
  const device = await Device.open(options);
  const { limits } = device.gpu;
  const bindingBytes = usable(limits.maxStorageBufferBindingSize);
  // One binding is for scratch, and a kernel that gathers needs another to report a bad index.
  const foldOperands = limits.maxStorageBuffersPerShaderStage - 1;
  const operands = foldOperands - 1;
  const queue = new Queue(device);
  const compiler = new Compiler(device, queue, {
    bindingBytes,
    workgroupBytes: limits.maxComputeWorkgroupStorageSize,
    subgroupSize: await device.subgroupSize(),
  });

  const gathersInPages = ({ op, inputs: [source] }: Node): boolean =>
    op.kind === "gather" && sizeOf(source.shape) * bytesPerElement(source.dtype) > bindingBytes;

  return {
    contract: BACKEND_CONTRACT,
    info: infoOf("gpu:webgpu", `WGSL on ${device.name}`, device.software),
    limits: {
      ...SCHEDULE_LIMITS,
      bufferBytes: usable(limits.maxBufferSize),
      totalBytes: TOTAL_BYTES,
      operands,
    },
    supports: (node) =>
      canCompute(node) && new Set(node.inputs.filter(({ scalar }) => !scalar)).size < foldOperands,
    standsAlone: (node) => (gathersInPages(node) ? "a gather's source is larger than a binding" : undefined),
    compile: (group) => compileInBatches(group, foldOperands, (batch) => compiler.compile(batch)),
    allocate: (bytes) => new DeviceBuffer(bytes),
    free: (buffer) => queue.free(buffer),
    write: (buffer, data) => queue.write(buffer, data),
    read: (buffer, data) => queue.read(buffer, data),
    flush: () => queue.flush(),
    synchronize: () => device.finish(),
    dispose() {
      queue.dispose();
      device.close();
    },
  };
}
