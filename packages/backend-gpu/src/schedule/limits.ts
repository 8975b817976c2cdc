// What these schedules can take, in any language.
import type { Op } from "@opfuse/core";
import type { ExtendedLimits } from "@opfuse/core/internal";
import { ROUTINES } from "../routines/index.js";

export const SWEPT_KINDS: readonly Op["kind"][] = ["map", "scan", "reduce", "arange", "gather"];

export const SCHEDULE_LIMITS = {
  // Drivers take ever longer over each further statement, and run out of registers.
  cost: 256,
  // A row too long for one task is split, and its stages become passes.
  rowBytes: Infinity,
  patterns: ["positions"],
  routines: ROUTINES,
} as const satisfies Partial<ExtendedLimits>;
