// The routines `sort` and `topk`.

import { bytesPerElement, type Lines, type RoutineCall } from "@opfuse/core/internal";
import type { Processor, RoutinePlan } from "../plan.js";
import { MAX_BLOCK } from "./block.js";
import { gatherLines } from "./gather.js";
import { INDEX_BYTES } from "./lanes.js";
import { longSorter } from "./long-lines.js";
import { shortSorter } from "./short-lines.js";
import { sieveSorter, suitsSieve } from "./sieve.js";
import type { Sorter, Sorting } from "./sorter.js";
import { denseView, gridOf, inputView, outputView } from "./tiles.js";

export function planSort(call: RoutineCall<"sort" | "topk">, { machine }: Processor): RoutinePlan {
  const [input] = call.inputs;
  const [length, kept] = [input, call.outputs.find(Boolean) as Lines].map(({ sizes }) => sizes[1]);
  const grid = gridOf(input);
  const order = { dtype: input.dtype, descending: call.options.descending };
  function sorterOf(sorting: Sorting, size = length): Sorter {
    if (suitsSieve(size, kept))
      return sieveSorter(sorting, grid, size, kept, (left) => sorterOf(sorting, left));
    return size <= MAX_BLOCK
      ? shortSorter(sorting, grid, size, kept)
      : longSorter(sorting, grid, size, kept, machine);
  }
  const sorter = sorterOf({ order, values: !!call.outputs[0], indices: !!call.outputs[1] });
  return {
    phases: sorter.phases,
    async run(run) {
      const x = inputView(run, grid, input);
      const [values, indices] = call.outputs.map((output) => output && outputView(run, grid, output));
      const sawNegativeZero = new Int32Array(1);
      await sorter.run(run, { x, values, indices, sawNegativeZero });
      if (!values || !sawNegativeZero[0]) return;
      // Keys do not tell the two zeros apart, so the values have to come from `x`.
      run.release();
      const found = indices ?? denseView(run, grid, kept, INDEX_BYTES);
      if (!indices)
        await sorterOf({ order, values: false, indices: true }).run(run, {
          x,
          indices: found,
          sawNegativeZero,
        });
      await gatherLines(run, bytesPerElement(input.dtype), grid, kept, {
        to: values,
        from: x,
        indices: found,
      });
    },
  };
}
