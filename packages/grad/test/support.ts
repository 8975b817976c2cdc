import { tensor } from "@opfuse/core";
import { expect } from "vitest";
import { ENGINES } from "../../ops/test/engines.ts";

export const float64 = (values) => tensor(values, { dtype: "float64" });

export const valuesOf = async (x, executor = ENGINES.reference) => [...(await executor.evaluate(x)).data];

export function expectClose(actual, expected, tolerance = 1e-12) {
  expect(actual).toHaveLength(expected.length);
  const isOff = (value, at) => !(Math.abs(value - expected[at]) <= tolerance * (1 + Math.abs(expected[at])));
  expect(actual.filter(isOff), `${actual} for ${expected}`).toEqual([]);
}

/** Five-point central differences of a plain function of an array. */
export function differences(f, at, step = 1e-3) {
  const moved = (index, steps) => f(at.with(index, at[index] + steps * step));
  return at.map((_, i) => (8 * (moved(i, 1) - moved(i, -1)) - (moved(i, 2) - moved(i, -2))) / (12 * step));
}
