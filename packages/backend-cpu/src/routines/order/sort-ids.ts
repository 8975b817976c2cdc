// The routine `sortIds`.
import { badIndexError, type RoutineCall } from "@opfuse/core/internal";
import { TASK_ELEMENTS } from "../../tiling/problem.js";
import { eachIn, Grid } from "../phases/grid.js";
import { Phase } from "../phases/phase.js";
import type { Processor, RoutinePlan } from "../phases/plan.js";
import { boundsOf, COUNT, CountingSort, movingPhase } from "./counting.js";
import { eachVector, INDEX_BYTES, LANES, prefetchNextLine, vectorsOf } from "./lanes.js";

const GROUPS = new Grid(["group"]);

const PERMUTE = movingPhase("sortIds permute", ["origins", "places"], (task) => {
  const { code } = task;
  const [origins, places] = [task.parameter("origins"), task.parameter("places")];
  return (position, place) => {
    const origin = code.at(origins, place, INDEX_BYTES);
    code.storeUnsigned(origin, position);
    prefetchNextLine(code, origin);
    code.storeUnsigned(code.at(places, position, INDEX_BYTES), place);
  };
});

/** Writes each group's id all through its stretch. */
const REPEAT = new Phase("sortIds repeat", [...GROUPS.parameters, "bounds", "sorted"], (task) => {
  const { code } = task;
  const [v, bounds, sorted] = [
    vectorsOf(code, task.machine),
    task.parameter("bounds"),
    task.parameter("sorted"),
  ];
  eachIn(code, GROUPS.blocksOf(task).group, (id) => {
    const [start, end] = [0, 4].map((offset) => code.loadUnsigned(code.at(bounds, id, 4), offset));
    const [first, size] = [code.at(sorted, start, INDEX_BYTES), code.sub(end, start)];
    code.firstOf([
      [
        code.lt(size, LANES),
        () => code.count(size, 1, (at) => code.storeUnsigned(code.at(first, at, INDEX_BYTES), id)),
      ],
      [
        1,
        () => eachVector(code, size, (at) => v.store("store", v.splat(id), code.at(first, at, INDEX_BYTES))),
      ],
    ]);
  });
});

export function planSortIds(
  { who, inputs: [ids], outputs, options: { count } }: RoutineCall<"sortIds">,
  processor: Processor,
): RoutinePlan {
  const length = ids.sizes[1];
  const groups = { group: [count, Math.ceil((TASK_ELEMENTS * count) / length)] } as const;
  return {
    phases: [COUNT, PERMUTE, REPEAT],
    async run(run) {
      // One more group takes the ids that are out of range.
      const sort = new CountingSort(run, ids, count + 1, processor);
      await sort.count();
      const sizes = await sort.sizes();
      if (sizes[count] > 0) throw badIndexError(count, undefined, who);

      const bounds = boundsOf(sizes);
      const [sorted, origins, places] = outputs.map((output) =>
        output ? run.output(output) : run.workspace(INDEX_BYTES * length),
      );
      await sort.move(bounds, PERMUTE, { origins, places });
      await run.phase(
        REPEAT,
        { tasks: GROUPS.tasks(groups), elements: length },
        { ...GROUPS.arguments(groups), bounds, sorted },
      );
    },
  };
}
