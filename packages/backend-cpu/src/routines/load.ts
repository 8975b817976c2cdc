// Finds a routine's planner. Each is a module of its own, so that a page fetches only those that it runs.
import type { Target } from "@opfuse/codegen/internal";
import type { Group, Kernel } from "@opfuse/core";
import { type Routine, type RoutineCall, routineCallOf } from "@opfuse/core/internal";
import { routineKernel } from "./phases/kernel.js";
import type { Processor, RoutinePlan } from "./phases/plan.js";
import type { Runner } from "./phases/run.js";

type Planner<R extends Routine> = (call: RoutineCall<R>, processor: Processor) => RoutinePlan;

const PLANNERS: { readonly [R in Routine]: () => Promise<Planner<R>> } = {
  scatter: async () => (await import("./scatter/plan.js")).planScatter,
  matmul: async () => (await import("./matmul/plan.js")).planMatmul,
  sort: async () => (await import("./order/sort.js")).planSort,
  sortIds: async () => (await import("./order/sort-ids.js")).planSortIds,
  topk: async () => (await import("./order/sort.js")).planSort,
  select: async () => (await import("./order/select.js")).planSelect,
  selectBy: async () => (await import("./order/select-by.js")).planSelectBy,
  rank: async () => (await import("./order/rank.js")).planRank,
  searchsorted: async () => (await import("./order/search.js")).planSearch,
  interleave: async () => (await import("./interleave.js")).planInterleave,
};

export async function loadRoutine(
  runner: Runner,
  group: Group,
  target: Target,
): Promise<Required<Kernel<unknown>>> {
  const { engine } = runner;
  const call = routineCallOf(group);
  const plan = call
    ? ((await PLANNERS[call.routine]()) as Planner<Routine>)(call, engine)
    : (await import("./groups/plan.js")).planGroups(group, engine.machine, target);
  return routineKernel(runner, plan);
}
