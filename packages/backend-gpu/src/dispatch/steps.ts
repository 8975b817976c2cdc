// A routine's step as one dispatch, with each of its arrays bound whole.
import { OpfuseError } from "@opfuse/core";
import { bytesPerElement, sizeOf } from "@opfuse/core/internal";
import type { Step, StepArray } from "../routines/step.js";
import { AXES, StepWriter } from "../routines/writer.js";
import { rangeOf } from "../schedule/space.js";
import type { Shader } from "../shader/ir.js";
import type { Dispatch } from "./dispatches.js";
import { type Range, rangeAround } from "./ranges.js";

export function stepKey({ description, arrays }: Step): string {
  const dtypes = Object.entries(arrays).map(([name, array]) => `${name}:${array?.dtype}`);
  return [description, ...dtypes].join(" ");
}

export function buildStep(step: Step): Shader {
  const writer = new StepWriter(step.arrays);
  return writer.shader(() => step.write(writer));
}

/** In the order of the shader's bindings. */
export const arraysBound = ({ arrays }: Step, { bindings }: Shader): StepArray[] =>
  bindings.map(({ name }) => arrays[name] as StepArray);

function rangeTouched(array: StepArray): Range {
  const [first, last] = rangeOf(array, array.sizes);
  const bytes = bytesPerElement(array.dtype);
  return rangeAround(first * bytes, (last + 1) * bytes);
}

export function scratchBytesOf(steps: readonly Step[]): number[] {
  const bytes: number[] = [];
  for (const array of steps.flatMap(({ arrays }) => Object.values(arrays)))
    if (array?.kind === "scratch")
      bytes[array.buffer] = Math.max(bytes[array.buffer] ?? 0, rangeTouched(array).size);
  return bytes;
}

export function dispatchOfStep(step: Step, shader: Shader, who: string, bindingBytes: number): Dispatch {
  const values = new Map(Object.entries(step.parameters));
  const setAxes = (name: string, numbers: readonly number[]): void => {
    for (const [n, axis] of AXES.entries()) values.set(`${name}_${axis}`, numbers[n]);
  };
  setAxes("grid", step.grid);
  const ranges = arraysBound(step, shader).map((array, n) => {
    const [{ name }, range] = [shader.bindings[n], rangeTouched(array)];
    if (range.size > bindingBytes)
      throw new OpfuseError(
        "LIMIT",
        `${who}: it needs an array of ${range.size} bytes, and this GPU can bind ${bindingBytes}. Run it on slices, or on the CPU.`,
      );
    setAxes(name, array.strides);
    values.set(`${name}_base`, array.offset - range.offset / bytesPerElement(array.dtype));
    return range;
  });
  return {
    workgroups: Math.ceil(sizeOf(step.grid) / shader.workgroupSize),
    ranges,
    parameters: [...shader.parameters.keys()].map((name) => values.get(name) as number),
  };
}
