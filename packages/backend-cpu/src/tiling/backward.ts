// Whether a layout meets short rows from the last to the first, as `schedule/backward.ts` expects.
import { longestRiffled } from "../schedule/riffles.js";
import { type Problem, SEARCHED_ELEMENTS, type TileLayout } from "./problem.js";
import type { Transfer } from "./workload.js";

/** Its lanes are in different rows. */
const turnsLanes = (
  { work }: Problem,
  { axes: [width], transposes }: TileLayout,
  { access, unit }: Transfer,
): boolean =>
  transposes && width.strides[access] < -1 && -width.strides[access] <= longestRiffled(work, unit);

/** Its steps are whole rows. */
const turnsSteps = (
  { axes: [width, height], extents }: TileLayout,
  { access, isOutput }: Transfer,
): boolean => isOutput && width.strides[access] === 1 && height.strides[access] === -extents[0];

export const goesBackward = (problem: Problem, layout: TileLayout): boolean =>
  problem.elements >= SEARCHED_ELEMENTS &&
  problem.work.transfers.some(
    (transfer) => turnsLanes(problem, layout, transfer) || turnsSteps(layout, transfer),
  );
