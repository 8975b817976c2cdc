// From groups to kernels. Sweeps, shaders and pipelines are shared by all groups of one structure.
import { geometryOf, lowerGroup, machineTypeOf, type Sweep } from "@opfuse/codegen/internal";
import type { Group, Kernel, Launch } from "@opfuse/core";
import { structureKey } from "@opfuse/core/internal";
import { LRUCache } from "lru-cache";
import type { Device } from "../device.js";
import { accessesInQuads } from "./alignment.js";
import type { DeviceBuffer } from "./buffer.js";
import { type Dispatch, dispatchesOf, spreadAxes } from "./dispatches.js";
import { mergeFolds } from "./merge-folds.js";
import { type Pass, type PassLimits, schedule } from "./passes.js";
import type { Queue } from "./queue.js";
import { scratchLevel } from "./scratch.js";
import { type MemoryAccess, spaceOf } from "./space.js";
import { TARGET } from "./target.js";
import { wordsOf } from "./wgsl/scope.js";
import { type Shader, writeShader } from "./wgsl/shader.js";

const MAX_SWEEPS = 512;
const MAX_SHADERS = 1024;
/** Shaders come in only these ranks, so that few shapes need a new one. */
const RANKS = [2, 4, 8];

interface Compiled {
  readonly shader: Shader;
  building?: Promise<void>;
  pipeline?: GPUComputePipeline;
}

interface Steps {
  readonly passes: readonly { readonly compiled: Compiled; readonly dispatches: readonly Dispatch[] }[];
  readonly scratchBytes: readonly number[];
}

function cached<T extends object>(cache: LRUCache<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

export class Compiler {
  readonly #sweeps = new LRUCache<string, Sweep>({ max: MAX_SWEEPS });
  readonly #shaders = new LRUCache<string, Compiled>({ max: MAX_SHADERS });

  constructor(
    private readonly device: Device,
    private readonly queue: Queue,
    private readonly limits: PassLimits,
  ) {}

  compile(group: Group): Kernel<DeviceBuffer> {
    let planned: Steps | undefined;
    const steps = (): Steps => (planned ??= this.#plan(group));
    return {
      get source() {
        return steps()
          .passes.map(({ compiled }) => compiled.shader.source)
          .join("\n\n// The next pass.\n");
      },
      prepare: async () => {
        await Promise.all(steps().passes.map(({ compiled }) => this.#build(compiled)));
      },
      run: (launch) => this.#run(group, steps(), launch),
    };
  }

  #plan(group: Group): Steps {
    const key = structureKey(group);
    const sweep = cached(this.#sweeps, key, () => mergeFolds(lowerGroup(group, TARGET)));
    const geometry = geometryOf(group, sweep);
    const { passes, scratchBytes } = schedule(sweep, spaceOf(sweep, geometry), this.limits);
    const compilePass = (pass: Pass): Steps["passes"][number] => {
      const { scans, reductions } = pass.program;
      const rank = RANKS.find((enough) => enough >= spreadAxes(pass).length) as number;
      const shares = pass.tiling.members > 1 && scans.length + reductions.length > 0;
      const quads = accessesInQuads(sweep, pass);
      const compiled = cached(this.#shaders, `${key} ${pass.name} ${rank} ${shares} ${[...quads]}`, () => ({
        shader: writeShader(pass.program, { rank, shares, quads, scalars: group.scalars.length }),
      }));
      return {
        compiled,
        dispatches: dispatchesOf(pass, compiled.shader, geometry.gathers, this.limits.bindingBytes),
      };
    };
    return { passes: passes.map(compilePass), scratchBytes };
  }

  #build(compiled: Compiled): Promise<void> {
    const { gpu } = this.device;
    compiled.building ??= this.device
      .checked(async () => {
        const module = gpu.createShaderModule({ code: compiled.shader.source });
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
    { passes, scratchBytes }: Steps,
    { inputs, outputs, scalars }: Launch<DeviceBuffer>,
  ): void {
    const numbers = group.scalars.map(({ dtype }, index) => wordsOf(scalars[index], machineTypeOf(dtype)));
    const bufferOf = (access: MemoryAccess): DeviceBuffer => {
      const level = scratchLevel(access);
      if (level !== undefined) return this.queue.working(`scratch ${level}`, scratchBytes[level]);
      return (access.kind === "output" ? outputs : inputs)[access.operand];
    };
    for (const { compiled, dispatches } of passes) {
      const { bindings, gathers } = compiled.shader;
      const [pipeline, buffers] = [
        compiled.pipeline as GPUComputePipeline,
        bindings.map(([access]) => bufferOf(access)),
      ];
      for (const dispatch of dispatches) {
        const parameters = dispatch.parameters.slice();
        for (const [index, words] of numbers.entries()) parameters.set(words, 2 * index);
        this.queue.compute({ pipeline, dispatch, parameters, buffers, gathers });
      }
    }
  }
}
