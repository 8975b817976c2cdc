import type { Numeric } from "@opfuse/core";
import { type Algebra, interpretBody } from "@opfuse/core/internal";
import { elementFunction } from "./primitives.js";

/** Reads `args` and overwrites `results`, so that a loop over millions of elements allocates nothing. */
export type Evaluator = (args: readonly Numeric[], results: Numeric[]) => void;

/** Flattens whatever `build` interprets into a list of steps over numbered registers. */
export function evaluator(
  arity: number,
  build: (args: number[], algebra: Algebra<number>) => number[],
): Evaluator {
  const registers = new Array<Numeric>(arity).fill(0);
  const steps: (() => void)[] = [];
  const algebra: Algebra<number> = {
    constant: (value) => registers.push(value) - 1,
    apply(application, args) {
      const compute = elementFunction(application);
      if (!compute) return interpretBody(application, args, algebra);
      const [a, b = a, c = a] = args;
      const target = registers.push(0) - 1;
      steps.push(() => {
        registers[target] = compute(registers[a], registers[b], registers[c]);
      });
      return target;
    },
  };
  const outputs = build([...registers.keys()], algebra);

  return (args, results) => {
    for (let index = 0; index < arity; index++) registers[index] = args[index];
    for (const step of steps) step();
    for (let index = 0; index < outputs.length; index++) results[index] = registers[outputs[index]];
  };
}
