// The routines that a GPU runs whole. The executor makes the others from these.
import type { Routine, RoutineCall } from "@opfuse/core/internal";
import { matmulSteps } from "./matmul.js";
import { searchsortedSteps } from "./searchsorted.js";
import { sortSteps } from "./sort.js";
import type { Step } from "./step.js";

const STEPS = { sort: sortSteps, topk: sortSteps, searchsorted: searchsortedSteps, matmul: matmulSteps };

export const ROUTINES = Object.keys(STEPS) as readonly Routine[];

export const stepsOf = (call: RoutineCall): Step[] =>
  (STEPS[call.routine as keyof typeof STEPS] as (call: RoutineCall) => Step[])(call);
