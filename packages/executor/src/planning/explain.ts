import type { Backend, Operand, Shape } from "@opfuse/core";
import { bytesPerElement, sizeOf } from "@opfuse/core/internal";
import type { BoundPlan } from "../running/bind.js";
import type { PlannedKernel } from "./plan.js";

export interface KernelReport {
  /** The names of its ops, in order. */
  readonly ops: readonly string[];
  readonly backend: string;
  readonly source: string;
  /** The shape that it sweeps over. */
  readonly shape: Shape;
  readonly bytesRead: number;
  readonly bytesWritten: number;
  /** Why it is apart from the kernels after it. The last kernel has no reasons. */
  readonly cuts: readonly string[];
}

export interface Explanation {
  readonly kernels: readonly KernelReport[];
  /** The most that temporaries hold at once. Inputs and results are not counted. */
  readonly workspaceBytes: number;
  /** A few lines for each kernel: its ops, its memory traffic and its cuts. */
  toString(): string;
}

/** A broadcast element counts once. */
function bytesOf(operands: readonly Operand[]): number {
  return operands.reduce((total, { value: { dtype, shape }, strides }) => {
    return total + bytesPerElement(dtype) * sizeOf(shape.filter((_, dim) => strides[dim] !== 0));
  }, 0);
}

function report({ group, kernel, cuts }: PlannedKernel, backend: Backend): KernelReport {
  return {
    ops: group.nodes.map(({ op }) => op.name),
    backend: backend.info.name,
    get source() {
      return kernel.source;
    },
    shape: group.shape,
    bytesRead: bytesOf(group.inputs),
    bytesWritten: bytesOf(group.outputs),
    cuts: [...cuts],
  };
}

export function formatBytes(bytes: number): string {
  const scale = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 3);
  return `${Number((bytes / 1024 ** scale).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][scale]}`;
}

const boundPlans = new WeakMap<Explanation, BoundPlan>();

/** What an explanation describes, for tools that draw the graph. */
export const boundPlanOf = (explanation: Explanation): BoundPlan => boundPlans.get(explanation) as BoundPlan;

export function explainPlan(
  bound: BoundPlan,
  backends: readonly Backend[],
  notes: readonly string[],
): Explanation {
  const { steps, workspaceBytes } = bound.plan;
  const kernels = steps.map((step) => report(step, backends[step.device]));
  const lines = (): string[] => [
    `${kernels.length} ${kernels.length === 1 ? "kernel" : "kernels"}, ${formatBytes(workspaceBytes)} of temporaries`,
    ...kernels.flatMap(({ ops, backend, shape, bytesRead, bytesWritten, cuts }, index) => [
      `  ${index + 1}. ${backend} over [${shape.join(", ")}]: ${ops.join(", ")}`,
      `     reads ${formatBytes(bytesRead)}, writes ${formatBytes(bytesWritten)}`,
      ...cuts.map((cut) => `     cut at ${cut}`),
    ]),
    ...notes.map((note) => `note: ${note}`),
  ];
  const explanation = { kernels, workspaceBytes, toString: () => lines().join("\n") };
  boundPlans.set(explanation, bound);
  return explanation;
}
