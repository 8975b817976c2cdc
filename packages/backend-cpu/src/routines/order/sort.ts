// The routines `sort` and `topk`.

import type { Lines, RoutineCall } from "@opfuse/core/internal";
import type { Processor, RoutinePlan } from "../plan.js";
import { longSorter } from "./long-lines.js";
import { longestShortLine, shortSorter } from "./short-lines.js";
import { sieveSorter, suitsSieve } from "./sieve.js";
import type { Sorter, Sorting } from "./sorter.js";
import { gridOf, inputView, outputView } from "./tiles.js";
import { restoreZeros } from "./zeros.js";

export function planSort(call: RoutineCall<"sort" | "topk">, processor: Processor): RoutinePlan {
  const [input] = call.inputs;
  const [length, kept] = [input, call.outputs.find(Boolean) as Lines].map(({ sizes }) => sizes[1]);
  const grid = gridOf(input);
  const order = { dtype: input.dtype, descending: call.options.descending };
  function sorterOf(sorting: Sorting, size = length): Sorter {
    if (suitsSieve(size, kept))
      return sieveSorter(sorting, grid, size, kept, (left) => sorterOf(sorting, left));
    return size <= longestShortLine(sorting, grid, processor.machine)
      ? shortSorter(sorting, grid, size, kept)
      : longSorter(sorting, grid, size, kept, processor);
  }
  const sorter = sorterOf({ order, values: !!call.outputs[0], indices: !!call.outputs[1] });
  return {
    phases: sorter.phases,
    async run(run) {
      const x = inputView(run, grid, input);
      const [values, indices] = call.outputs.map((output) => output && outputView(run, grid, output));
      const sawNegativeZero = new Int32Array(1);
      await sorter.run(run, { x, values, indices, sawNegativeZero });
      if (values && sawNegativeZero[0]) await restoreZeros(run, order, grid, { length, kept }, { x, values });
    },
  };
}
