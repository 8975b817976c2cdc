// An outline at one set of sizes, with its kernels.
import type { Backend, DType, Kernel, Numeric, Value } from "@opfuse/core";
import { bytesPerElement, KeyedGroup, sizeOf } from "@opfuse/core/internal";
import type { Graph } from "./graph.js";
import type { Sizes } from "./guards.js";
import type { Outline, OutlinedKernel } from "./outline.js";

/** Room for one tensor during a run. The graph's inputs have the first slots. */
export interface Slot {
  readonly dtype: DType;
  readonly length: number;
  readonly bytes: number;
}

export interface PlannedKernel extends Omit<OutlinedKernel, "structure" | "fills"> {
  readonly kernel: Kernel<unknown>;
}

export interface Result extends Value {
  readonly slot: number;
  readonly copied: boolean;
}

export interface Plan {
  readonly outline: Outline;
  /** Its outline was made for other sizes, which are those that its `cuts` name. */
  readonly isResized: boolean;
  readonly slots: readonly Slot[];
  readonly steps: readonly PlannedKernel[];
  readonly results: readonly Result[];
  /** The most that temporaries hold at once. */
  readonly workspaceBytes: number;
  readonly resultBytes: number;
  /** Those two and the inputs: the most that a run holds at once. */
  readonly footprintBytes: number;
  /** Of its kernels: not begun, under way, or done. */
  preparation: undefined | Promise<void> | "done";
}

export const scalarsOf = ({ scalars }: PlannedKernel, numbers: readonly Numeric[]): Numeric[] =>
  scalars.map((from) => ("number" in from ? numbers[from.number] : from.constant));

/** Gives nothing once the plan's kernels are prepared. After a failure, the next call tries again. */
export function prepare(plan: Plan): Promise<void> | undefined {
  plan.preparation ??= Promise.all(plan.steps.map(async ({ kernel }) => kernel.prepare?.())).then(
    () => {
      plan.preparation = "done";
    },
    (error: unknown) => {
      plan.preparation = undefined;
      throw error;
    },
  );
  return plan.preparation === "done" ? undefined : plan.preparation;
}

export function makePlan(outline: Outline, sizes: Sizes, graph: Graph, backends: readonly Backend[]): Plan {
  const slots = outline.stored.map(({ dtype, shape }): Slot => {
    const length = sizeOf(sizes.shape(shape));
    return { dtype, length, bytes: length * bytesPerElement(dtype) };
  });
  const steps = outline.steps.map((step) => planKernel(step, sizes, backends[step.device]));
  const results = outline.results.map(({ slot, copied }, index): Result => {
    const { dtype, shape } = graph.results[index];
    return { dtype, shape, slot, copied };
  });
  const workspaceBytes = peakBytes(outline.steps, slots, graph.inputs.length);
  const resultBytes = results.reduce((total, { slot }) => total + slots[slot].bytes, 0);
  const inputBytes = graph.inputs.reduce((total, _, slot) => total + slots[slot].bytes, 0);
  return {
    outline,
    isResized: sizes !== outline.guards.first,
    slots,
    steps,
    results,
    workspaceBytes,
    resultBytes,
    footprintBytes: inputBytes + workspaceBytes + resultBytes,
    preparation: steps.some(({ kernel }) => kernel.prepare) ? undefined : "done",
  };
}

function planKernel(step: OutlinedKernel, sizes: Sizes, backend: Backend): PlannedKernel {
  const { structure, device, cuts, inputs, outputs, scalars, frees } = step;
  const group = new KeyedGroup(
    structure,
    sizes.shape(step.group.shape),
    step.group.nodes.map(sizes.node),
    step.group.inputs.map(sizes.operand),
    step.group.scalars,
    step.group.outputs.map(sizes.operand),
  );
  return { group, kernel: backend.compile(group), device, cuts, inputs, outputs, scalars, frees };
}

function peakBytes(steps: readonly OutlinedKernel[], slots: readonly Slot[], inputCount: number): number {
  let held = 0;
  let peak = 0;
  for (const { fills, frees } of steps) {
    for (const slot of fills) held += slots[slot].bytes;
    peak = Math.max(peak, held);
    for (const slot of frees) if (slot >= inputCount) held -= slots[slot].bytes;
  }
  return peak;
}
