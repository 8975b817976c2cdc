// Where a reduction that picks a side leaves its states alone until some lane is beaten.
import { isWideType, type SweepFold } from "@opfuse/codegen/internal";
import type { Machine } from "../schedule/code.js";
import { replacesWhen } from "../schedule/replacing.js";
import type { TileLayout } from "./problem.js";
import type { Workload } from "./workload.js";

/** As in an argmax of float64, each step waits for a mask to change its width. Only AVX-512's masks have none. */
export const picksSlowly = (fold: SweepFold, { vectorBytes }: Machine): boolean =>
  vectorBytes < 64 &&
  replacesWhen(fold) !== undefined &&
  new Set(fold.outcome.map(({ type }) => isWideType(type))).size > 1;

/** After this many turns for each lane, few vectors of random elements hold a new extreme. */
const SETTLING_TURNS = 16;

export const seldomPicks = ({ picksSlowly, lanes }: Workload, { walk, extents }: TileLayout): boolean =>
  picksSlowly && { along: extents[0] / lanes, down: extents[1], across: 1 }[walk] >= SETTLING_TURNS * lanes;
