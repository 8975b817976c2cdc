// What the reference backend says that a result holds. It is too slow for every element, so it gets a sample of lines.
import { elementReader } from "@opfuse/core/internal";
import { createExecutor, type DType, fromBytes, type HostTensor } from "opfuse";
import { inputElements } from "./inputs.js";
import { checkedResults, type Variant, type Workload } from "./workloads.js";

/** Some elements of one result, by row-major position. */
export interface Expected {
  readonly dtype: DType;
  readonly positions: readonly number[];
  readonly values: readonly number[];
}

/**
 * Relative above 1, absolute below. Wide enough for peers that sum in another order or skip the rounding
 * between half-precision ops: this check is for wrong answers, and the conformance suite is for the last bits.
 */
const TOLERANCES: Partial<Record<DType, number>> = {
  float64: 1e-10,
  float32: 1e-4,
  float16: 1e-2,
  bfloat16: 5e-2,
};

export function pick(
  { data, dtype }: Pick<HostTensor, "data" | "dtype">,
  positions: readonly number[],
): number[] {
  const read = elementReader(data, dtype);
  return positions.map((position) => Number(read(position)));
}

/**
 * Evaluates about `budget` elements, as evenly spread lines that include the first and the last.
 * A longer line is cut short, unless the result depends on all of it.
 */
export async function expectedResults(
  workload: Workload,
  variant: Variant,
  budget = 2 ** 15,
): Promise<Expected[]> {
  const { shape, axis, dtype } = variant;
  const length = workload.reach === "the whole line" ? shape[axis] : Math.min(shape[axis], budget);
  const count = Math.min(shape[1 - axis], Math.ceil(budget / length));
  const lineOf = (index: number): number =>
    Math.round((index * (shape[1 - axis] - 1)) / Math.max(count - 1, 1));
  const positionOf = (index: number): number => {
    const [line, step] = [lineOf(Math.floor(index / length)), index % length];
    return axis === 1 ? line * shape[1] + step : step * shape[1] + line;
  };
  const inputs = workload.inputs.map((name) =>
    fromBytes(inputElements(name, variant, count * length, positionOf), { dtype, shape: [count, length] }),
  );

  await using reference = await createExecutor({ backend: "reference" });
  const results = await reference.evaluate(checkedResults(workload, inputs, 1));
  return results.map((result) => {
    const indices = Array.from(result.data.keys());
    const positions = indices.map(result.shape.length === 2 ? positionOf : lineOf);
    return { dtype: result.dtype, positions, values: pick(result, indices) };
  });
}

/** The first disagreement, in words. Indices and bools must match exactly. */
export function findMismatch(
  expected: readonly Expected[],
  found: readonly (readonly (number | null)[])[],
): string | undefined {
  for (const [result, { dtype, positions, values }] of expected.entries()) {
    const tolerance = TOLERANCES[dtype] ?? 0;
    for (const [index, wanted] of values.entries()) {
      const value = found[result]?.[index] ?? Number.NaN;
      if (Math.abs(value - wanted) <= tolerance * Math.max(Math.abs(wanted), 1)) continue;
      return `result ${result} has ${value} at position ${positions[index]}, where the reference has ${wanted}`;
    }
  }
  return undefined;
}
