// A plan as boxes and arrows.
import { brief } from "@opfuse/core/internal";
import { boundPlanOf } from "@opfuse/executor/internal";
import type { Explanation, Numeric, Tensor, Value } from "opfuse";

export interface Box {
  readonly label: string;
  /** The index of the kernel that runs it. Inputs and results have none. */
  readonly kernel?: number;
  /** The indices of the boxes that it reads. */
  readonly sources: readonly number[];
}

export function diagramOf(
  explanation: Explanation,
  inputs: ReadonlyMap<string, Tensor>,
  resultNames: readonly string[],
): Box[] {
  const { plan, inputs: tensors, numbers } = boundPlanOf(explanation);
  const names = new Map([...inputs].map(([name, tensor]) => [tensor, name]));
  const boxes: Box[] = tensors.map((tensor) => ({ label: names.get(tensor) ?? "constant", sources: [] }));
  // Inputs have the first slots. The parts of a concat write one slot between them.
  const writers = plan.slots.map((_, slot) => (slot < tensors.length ? [slot] : []));

  for (const [kernel, { group, ...step }] of plan.steps.entries()) {
    const makers = new Map<Value, number[]>(
      group.inputs.map(({ value }, at) => [value, writers[step.inputs[at]]]),
    );
    const spell = (scalar: Value): string => {
      const from = step.scalars[group.scalars.indexOf(scalar)];
      return brief("constant" in from ? from.constant : (numbers[from.number] as Numeric));
    };
    for (const { op, inputs: operands, outputs } of group.nodes) {
      const shown = operands.some(({ scalar }) => scalar)
        ? `(${operands.map((each) => (each.scalar ? spell(each) : "·")).join(", ")})`
        : "";
      const sources = operands.flatMap((operand) => makers.get(operand) ?? []);
      const box = boxes.push({ label: op.name + shown, kernel, sources }) - 1;
      for (const output of outputs) makers.set(output, [box]);
    }
    for (const [at, { value }] of group.outputs.entries())
      writers[step.outputs[at]].push(...(makers.get(value) ?? []));
  }
  return [
    ...boxes,
    ...plan.results.map(({ slot }, at) => ({ label: resultNames[at], sources: writers[slot] })),
  ];
}
