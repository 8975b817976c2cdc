// From a group to its passes, each with a printed shader and its dispatches. Sweeps and shaders are shared by all
// groups of one structure.

import { geometryOf, lowerStages, type StagedSweep, type Target } from "@opfuse/codegen/internal";
import type { Group } from "@opfuse/core";
import { structureKey } from "@opfuse/core/internal";
import { createLRU } from "lru.min";
import { describePass } from "../schedule/describe.js";
import { mergeFolds } from "../schedule/merge-folds.js";
import { type Pass, type PassLimits, schedule } from "../schedule/passes.js";
import { scratchLevel } from "../schedule/scratch.js";
import { spaceOf } from "../schedule/space.js";
import { variantOf } from "../schedule/variant.js";
import { buildShader } from "../shader/build.js";
import type { Binding, Shader } from "../shader/ir.js";
import { type Dispatch, dispatchesOf } from "./dispatches.js";

const MAX_SWEEPS = 512;
const MAX_SHADERS = 1024;

export interface Language {
  readonly target: Target;
  print(shader: Shader): string;
}

export interface PrintedShader extends Shader {
  readonly source: string;
}

export interface PlannedPass {
  readonly description: string;
  readonly shader: PrintedShader;
  readonly dispatches: readonly Dispatch[];
}

export interface PlannedGroup {
  readonly passes: readonly PlannedPass[];
  /** For each level. */
  readonly scratchBytes: readonly number[];
}

function cached<T extends object>(
  cache: ReturnType<typeof createLRU<string, T>>,
  key: string,
  make: () => T,
): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

export class Planner {
  readonly #sweeps = createLRU<string, StagedSweep>({ max: MAX_SWEEPS });
  readonly #shaders = createLRU<string, PrintedShader>({ max: MAX_SHADERS });

  constructor(
    private readonly language: Language,
    private readonly limits: PassLimits,
  ) {}

  /** The plan is made when it is first asked for. */
  plan(group: Group): () => PlannedGroup {
    let known: PlannedGroup | undefined;
    return () => (known ??= this.#plan(group));
  }

  #plan(group: Group): PlannedGroup {
    const { language, limits } = this;
    const key = structureKey(group);
    const sweep = cached(this.#sweeps, key, () => {
      const lowered = lowerStages(group, language.target);
      return { ...lowered, stages: lowered.stages.map(mergeFolds) };
    });
    const geometry = geometryOf(group, sweep);
    const { passes, scratchBytes } = schedule(sweep, spaceOf(sweep, geometry), limits);
    const planPass = (pass: Pass): PlannedPass => {
      const variant = variantOf(sweep, pass, limits);
      const shader = cached(this.#shaders, `${key} ${pass.key} ${JSON.stringify(variant)}`, () => {
        const built = buildShader(pass, variant, group.scalars.length);
        return { ...built, source: language.print(built) };
      });
      const dispatches = dispatchesOf(pass, shader, geometry, limits.bindingBytes);
      return { description: describePass(pass, variant), shader, dispatches };
    };
    return { passes: passes.map(planPass), scratchBytes };
  }
}

/** For `explain`. */
export const sourceOf = ({ passes }: PlannedGroup): string =>
  passes
    .map(({ description, shader }, n) => `// Pass ${n + 1}, ${description}\n${shader.source}`)
    .join("\n\n");

/** Which of a launch's buffers a binding stands for. */
export function bufferOf<Buffer>(
  { accesses: [access] }: Binding,
  { inputs, outputs }: { readonly inputs: readonly Buffer[]; readonly outputs: readonly Buffer[] },
  scratch: (level: number) => Buffer,
): Buffer {
  const level = scratchLevel(access);
  return level === undefined ? (access.kind === "output" ? outputs : inputs)[access.operand] : scratch(level);
}
