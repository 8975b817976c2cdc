// Runs the passes, then gives every stored value a slot and finds where each slot is last used.
import type { Backend, DType, Kernel, Value } from "@opfuse/core";
import { bytesPerElement, sizeOf } from "@opfuse/core/internal";
import { baseOf, type Graph, type ScalarValue } from "./graph.js";
import { decompose } from "./passes/decompose.js";
import { type Fused, fuse } from "./passes/fuse.js";
import { place } from "./passes/place.js";
import { prune } from "./passes/prune.js";
import { resolveViews } from "./passes/resolve-views.js";

/** Room for one tensor during a run. The graph's inputs have the first slots. */
export interface Slot {
  readonly dtype: DType;
  readonly length: number;
  readonly bytes: number;
}

export interface PlannedKernel extends Fused {
  readonly kernel: Kernel<unknown>;
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
  readonly scalars: readonly ScalarValue["from"][];
  /** The slots that nothing needs after this step. */
  readonly frees: number[];
}

export interface Result extends Value {
  readonly slot: number;
  /** The slot is an input's or an earlier result's, so the caller gets a copy. */
  readonly copied: boolean;
}

export interface Plan {
  readonly slots: readonly Slot[];
  readonly steps: readonly PlannedKernel[];
  readonly results: readonly Result[];
  /** The most that temporaries hold at once. */
  readonly workspaceBytes: number;
  readonly resultBytes: number;
  /** Those two and the inputs: the most that a run holds at once. */
  readonly footprintBytes: number;
  readonly nodeCount: number;
  /** Of its kernels: not begun, under way, or done. */
  preparation?: Promise<void> | "done";
}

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

export function makePlan(captured: Graph, backends: readonly Backend[], fusing: boolean): Plan {
  const graph = place(prune(resolveViews(decompose(captured, backends))), backends);
  const slots: Slot[] = [];
  const slotIndex = new Map<Value, number>();
  const slotOf = (value: Value): number => {
    const base = baseOf(graph, value);
    if (!slotIndex.has(base)) {
      const length = sizeOf(base.shape);
      slotIndex.set(
        base,
        slots.push({ dtype: base.dtype, length, bytes: length * bytesPerElement(base.dtype) }) - 1,
      );
    }
    return slotIndex.get(base) as number;
  };
  graph.inputs.forEach(slotOf);

  const steps = fuse(graph, backends, fusing).map(
    (fused): PlannedKernel => ({
      ...fused,
      kernel: backends[fused.device].compile(fused.group),
      inputs: fused.group.inputs.map(({ value }) => slotOf(value)),
      outputs: fused.group.outputs.map(({ value }) => slotOf(value)),
      scalars: fused.group.scalars.map((scalar) => (scalar as ScalarValue).from),
      frees: [],
    }),
  );

  const kept = new Set<number>();
  const results = graph.results.map((value, index): Result => {
    const slot = slotOf(value);
    const copied = slot < graph.inputs.length || kept.has(slot);
    kept.add(slot);
    return { dtype: value.dtype, shape: captured.results[index].shape, slot, copied };
  });
  scheduleFrees(steps, kept);

  const isTemporary = (slot: number): boolean => slot >= graph.inputs.length && !kept.has(slot);
  const workspaceBytes = peakBytes(steps, (slot) => (isTemporary(slot) ? slots[slot].bytes : 0));
  const resultBytes = results.reduce((total, { slot }) => total + slots[slot].bytes, 0);
  const inputBytes = graph.inputs.reduce((total, _, slot) => total + slots[slot].bytes, 0);
  return {
    slots,
    steps,
    results,
    workspaceBytes,
    resultBytes,
    footprintBytes: inputBytes + workspaceBytes + resultBytes,
    nodeCount: graph.nodes.length,
  };
}

function scheduleFrees(steps: readonly PlannedKernel[], kept: ReadonlySet<number>): void {
  const neededLater = new Set(kept);
  for (const step of steps.toReversed()) {
    for (const slot of step.inputs) {
      if (!neededLater.has(slot)) step.frees.push(slot);
      neededLater.add(slot);
    }
  }
}

function peakBytes(steps: readonly PlannedKernel[], bytesOf: (slot: number) => number): number {
  const written = new Set<number>();
  let [held, peak] = [0, 0];
  for (const { outputs, frees } of steps) {
    for (const slot of outputs) {
      if (!written.has(slot)) held += bytesOf(slot);
      written.add(slot);
    }
    peak = Math.max(peak, held);
    for (const slot of frees) held -= bytesOf(slot);
  }
  return peak;
}
