// The routines are loaded when one is first used, so that a bundle keeps them out of its first download.
import type { Target } from "@opfuse/codegen/internal";
import type { Group, Kernel, Launch } from "@opfuse/core";
import { type Routine, routineOf } from "@opfuse/core/internal";
import type { Runner } from "./phases/run.js";

export const ROUTINES: readonly Routine[] = [
  "scatter",
  "matmul",
  "sort",
  "sortIds",
  "topk",
  "select",
  "selectBy",
  "rank",
  "searchsorted",
  "interleave",
];

/** The kernel of a routine, or of an op by groups. */
export class LazyKernel implements Kernel<unknown> {
  #kernel: Required<Kernel<unknown>> | undefined;

  constructor(
    private readonly runner: Runner,
    private readonly group: Group,
    private readonly target: Target,
  ) {}

  get source(): string {
    const [node] = this.group.nodes;
    const name = routineOf(node) ?? node.op.name;
    return this.#kernel?.source ?? `The routine ${name}, whose code is generated when it first runs.`;
  }

  async #loaded(): Promise<Required<Kernel<unknown>>> {
    this.#kernel ??= await (await import("./load.js")).loadRoutine(this.runner, this.group, this.target);
    return this.#kernel;
  }

  async prepare(): Promise<void> {
    return (await this.#loaded()).prepare();
  }

  async run(launch: Launch<unknown>): Promise<void> {
    return (await this.#loaded()).run(launch);
  }
}
