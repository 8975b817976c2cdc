// From groups to kernels. Sweeps, shaders and pipelines are shared by all groups of one structure.
import { geometryOf, lowerStages, machineTypeOf, type StagedSweep } from "@opfuse/codegen/internal";
import type { Group, Kernel, Launch } from "@opfuse/core";
import { LRUCache, structureKey } from "@opfuse/core/internal";
import type { Device } from "../device.js";
import { describePass } from "../schedule/describe.js";
import { mergeFolds } from "../schedule/merge-folds.js";
import { type Pass, type PassLimits, schedule } from "../schedule/passes.js";
import { scratchLevel } from "../schedule/scratch.js";
import { spaceOf } from "../schedule/space.js";
import { variantOf } from "../schedule/variant.js";
import { buildShader } from "../shader/build.js";
import type { Binding, Shader } from "../shader/ir.js";
import type { DeviceBuffer } from "./buffer.js";
import { type Dispatch, dispatchesOf } from "./dispatches.js";
import type { Queue } from "./queue.js";
import { TARGET } from "./target.js";
import { printWgsl } from "./wgsl/print.js";
import { wordsOf } from "./wgsl/types.js";

const MAX_SWEEPS = 512;
const MAX_SHADERS = 1024;

interface CompiledShader {
  readonly shader: Shader;
  readonly source: string;
  building?: Promise<void>;
  pipeline?: GPUComputePipeline;
}

interface CompiledPass {
  readonly description: string;
  readonly compiled: CompiledShader;
  readonly dispatches: readonly Dispatch[];
}

interface CompiledGroup {
  readonly passes: readonly CompiledPass[];
  readonly scratchBytes: readonly number[];
}

function cached<T extends object>(cache: LRUCache<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

export class Compiler {
  readonly #sweeps = new LRUCache<string, StagedSweep>({ max: MAX_SWEEPS });
  readonly #shaders = new LRUCache<string, CompiledShader>({ max: MAX_SHADERS });

  constructor(
    private readonly device: Device,
    private readonly queue: Queue,
    private readonly limits: PassLimits,
  ) {}

  compile(group: Group): Kernel<DeviceBuffer> {
    let known: CompiledGroup | undefined;
    const planned = (): CompiledGroup => (known ??= this.#plan(group));
    return {
      get source() {
        return planned()
          .passes.map(
            ({ description, compiled }, n) => `// Pass ${n + 1}, ${description}\n${compiled.source}`,
          )
          .join("\n\n");
      },
      prepare: async () => {
        await Promise.all(planned().passes.map(({ compiled }) => this.#build(compiled)));
      },
      run: (launch) => this.#run(group, planned(), launch),
    };
  }

  #plan(group: Group): CompiledGroup {
    const key = structureKey(group);
    const sweep = cached(this.#sweeps, key, () => {
      const lowered = lowerStages(group, TARGET);
      return { ...lowered, stages: lowered.stages.map(mergeFolds) };
    });
    const geometry = geometryOf(group, sweep);
    const { passes, scratchBytes } = schedule(sweep, spaceOf(sweep, geometry), this.limits);
    const compilePass = (pass: Pass): CompiledPass => {
      const variant = variantOf(sweep, pass);
      const compiled = cached(this.#shaders, `${key} ${pass.key} ${JSON.stringify(variant)}`, () => {
        const shader = buildShader(pass, variant, group.scalars.length);
        return { shader, source: printWgsl(shader) };
      });
      const dispatches = dispatchesOf(pass, compiled.shader, geometry, this.limits.bindingBytes);
      return { description: describePass(pass, variant), compiled, dispatches };
    };
    return { passes: passes.map(compilePass), scratchBytes };
  }

  #build(compiled: CompiledShader): Promise<void> {
    const { gpu } = this.device;
    compiled.building ??= this.device
      .checked(async () => {
        const module = gpu.createShaderModule({ code: compiled.source });
        compiled.pipeline = await gpu.createComputePipelineAsync({ layout: "auto", compute: { module } });
      })
      .catch((error: unknown) => {
        compiled.building = undefined;
        throw error;
      });
    return compiled.building;
  }

  #run(
    group: Group,
    { passes, scratchBytes }: CompiledGroup,
    { inputs, outputs, scalars }: Launch<DeviceBuffer>,
  ): void {
    const numbers = group.scalars.map(({ dtype }, index) => wordsOf(scalars[index], machineTypeOf(dtype)));
    const bufferOf = ({ accesses: [access] }: Binding): DeviceBuffer => {
      const level = scratchLevel(access);
      if (level !== undefined) return this.queue.working(`scratch ${level}`, scratchBytes[level]);
      return (access.kind === "output" ? outputs : inputs)[access.operand];
    };
    for (const { compiled, dispatches } of passes) {
      const { bindings, gathers } = compiled.shader;
      const [pipeline, buffers] = [compiled.pipeline as GPUComputePipeline, bindings.map(bufferOf)];
      for (const dispatch of dispatches) {
        const parameters = dispatch.parameters.slice();
        for (const [index, words] of numbers.entries()) parameters.set(words, 2 * index);
        this.queue.compute({ pipeline, dispatch, parameters, buffers, gathers });
      }
    }
  }
}
