// Commands as a WebGPU command buffer. Each call into WebGPU takes as long as a small kernel, so a plan that runs again
// on the same buffers makes no bind group and uploads no parameters.
import { type DeviceBuffer, roundUp } from "./buffer.js";
import { ALIGNMENT, type Dispatch } from "./dispatches.js";
import { FAULT_BINDING, FIRST_BINDING, PARAMETERS_BINDING } from "./wgsl/memory.js";

export interface Compute {
  readonly pipeline: GPUComputePipeline;
  readonly dispatch: Dispatch;
  /** The dispatch's own, with the scalars filled in. */
  readonly parameters: Uint32Array;
  readonly buffers: readonly DeviceBuffer[];
  readonly gathers: boolean;
}

export type Command = Compute | { readonly from: DeviceBuffer; readonly to: DeviceBuffer };

export interface Resources {
  claim(buffer: DeviceBuffer): GPUBuffer;
  uniforms(bytes: number): DeviceBuffer;
  /** Where a gather reports a bad index. */
  readonly fault: DeviceBuffer;
}

const roomFor = (command: Command): number =>
  "parameters" in command ? roundUp(command.parameters.byteLength, ALIGNMENT) : 0;

const areSame = (a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean =>
  a.length === b.length && Array.prototype.every.call(a, (item, n) => item === b[n]);

export class Encoder {
  readonly #maxWorkgroups: number;
  readonly #bound = new WeakMap<Dispatch, { offset: number; buffers: GPUBuffer[]; group: GPUBindGroup }>();
  #uploaded: { uniforms: GPUBuffer; parameters: Uint32Array } | undefined;

  constructor(
    private readonly gpu: GPUDevice,
    private readonly resources: Resources,
  ) {
    this.#maxWorkgroups = gpu.limits.maxComputeWorkgroupsPerDimension;
  }

  encode(commands: readonly Command[]): GPUCommandBuffer {
    const { claim } = this.resources;
    const parameters = new Uint32Array(commands.reduce((bytes, command) => bytes + roomFor(command), 0) / 4);
    const uniforms = claim(this.resources.uniforms(parameters.byteLength));
    const encoder = this.gpu.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    let offset = 0;
    for (const command of commands) {
      if ("parameters" in command) {
        const { workgroups } = command.dispatch;
        const rows = Math.ceil(workgroups / this.#maxWorkgroups);
        parameters.set(command.parameters, offset / 4);
        pass ??= encoder.beginComputePass();
        pass.setPipeline(command.pipeline);
        pass.setBindGroup(0, this.#bind(command, uniforms, offset));
        pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
        offset += roomFor(command);
      } else {
        pass?.end();
        pass = undefined;
        encoder.copyBufferToBuffer(claim(command.from), 0, claim(command.to), 0, command.to.bytes);
      }
    }
    pass?.end();
    if (this.#uploaded?.uniforms !== uniforms || !areSame(this.#uploaded.parameters, parameters))
      this.gpu.queue.writeBuffer(uniforms, 0, parameters);
    this.#uploaded = { uniforms, parameters };
    return encoder.finish();
  }

  #bind(command: Compute, uniforms: GPUBuffer, offset: number): GPUBindGroup {
    const { pipeline, dispatch, gathers } = command;
    const { claim, fault } = this.resources;
    const operands = command.buffers.map(claim);
    const buffers = [uniforms, ...operands, ...(gathers ? [claim(fault)] : [])];
    const known = this.#bound.get(dispatch);
    if (known?.offset === offset && areSame(known.buffers, buffers)) return known.group;

    const entries: GPUBindGroupEntry[] = [
      { binding: PARAMETERS_BINDING, resource: { buffer: uniforms, offset, size: roomFor(command) } },
      ...(gathers ? [{ binding: FAULT_BINDING, resource: { buffer: claim(fault) } }] : []),
      ...operands.map((buffer, n) => ({
        binding: FIRST_BINDING + n,
        resource: { buffer, ...dispatch.windows[n] },
      })),
    ];
    const group = this.gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    this.#bound.set(dispatch, { offset, buffers, group });
    return group;
  }
}
