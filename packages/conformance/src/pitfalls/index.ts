// Kinds of fault that tensor libraries are prone to, each with an input that shows it.
import type { ConformanceCase } from "../case.js";
import { ERRORS, LARGE, STATE, VALUES } from "./core.js";
import type { Check } from "./expect.js";
import { GRADIENTS } from "./gradients.js";
import { LARGE_DRAWS, MATHS } from "./maths.js";
import { LARGE_ORDER, ORDER } from "./order.js";
import { LARGE_SERIES, SERIES } from "./series.js";

const named = (prefix: string, checks: Record<string, Check>): ConformanceCase[] =>
  Object.entries(checks).map(([name, run]) => ({
    name: `${prefix}: ${name}`,
    run: async (executor) => run(executor),
  }));

export const pitfallCases: readonly ConformanceCase[] = [
  ...named("pitfall", { ...VALUES, ...ERRORS, ...STATE, ...MATHS, ...SERIES, ...ORDER, ...GRADIENTS }),
  ...named("large", { ...LARGE, ...LARGE_DRAWS, ...LARGE_SERIES, ...LARGE_ORDER }),
];
