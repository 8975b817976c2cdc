// From groups to kernels that run as WebGPU pipelines.
import type { Group, Kernel, Launch } from "@opfuse/core";
import { gatherNames } from "@opfuse/core/internal";
import type { Device } from "../device.js";
import { bufferOf } from "../dispatch/buffers.js";
import { type PlannedGroup, Planner, type PrintedShader, sourceOf } from "../dispatch/planner.js";
import type { PassLimits } from "../schedule/passes.js";
import { scalarWords } from "../shader/words.js";
import type { DeviceBuffer } from "./buffer.js";
import type { Queue } from "./queue.js";
import { TARGET } from "./target.js";
import { printWgsl, uniformWords } from "./wgsl/print.js";

export class Compiler {
  readonly #planner: Planner;
  readonly #building = new WeakMap<PrintedShader, Promise<void>>();
  readonly #pipelines = new WeakMap<PrintedShader, GPUComputePipeline>();

  constructor(
    private readonly device: Device,
    private readonly queue: Queue,
    limits: PassLimits,
  ) {
    this.#planner = new Planner({ target: TARGET, print: printWgsl }, limits);
  }

  compile(group: Group): Kernel<DeviceBuffer> {
    const planned = this.#planner.plan(group);
    return {
      get source() {
        return sourceOf(planned());
      },
      prepare: async () => {
        await Promise.all(planned().passes.map(({ shader }) => this.#build(shader)));
      },
      run: (launch) => this.#run(group, planned(), launch),
    };
  }

  #build(shader: PrintedShader): Promise<void> {
    const { gpu } = this.device;
    const building =
      this.#building.get(shader) ??
      this.device
        .checked(async () => {
          const module = gpu.createShaderModule({ code: shader.source });
          this.#pipelines.set(
            shader,
            await gpu.createComputePipelineAsync({ layout: "auto", compute: { module } }),
          );
        })
        .catch((error: unknown) => {
          this.#building.delete(shader);
          throw error;
        });
    this.#building.set(shader, building);
    return building;
  }

  #run(group: Group, { passes, scratchBytes }: PlannedGroup, launch: Launch<DeviceBuffer>): void {
    const scalars = scalarWords(group, launch.scalars);
    const scratch = (level: number): DeviceBuffer =>
      this.queue.working(`scratch ${level}`, scratchBytes[level]);
    for (const { shader, buffers: roles, dispatches } of passes) {
      const pipeline = this.#pipelines.get(shader) as GPUComputePipeline;
      const buffers = roles.map((role) => bufferOf(role, launch, scratch));
      for (const dispatch of dispatches) {
        const parameters = uniformWords(scalars, dispatch.parameters);
        this.queue.compute(
          { pipeline, dispatch, parameters, buffers, gathers: shader.gathers },
          gatherNames(group),
        );
      }
    }
  }
}
