// A stage's work on one vector.
import type { SweepFold } from "@opfuse/codegen/internal";
import type { Register } from "./code.js";
import { stateOf } from "./folds.js";
import type { Frame } from "./frame.js";
import type { StagePlan } from "./recall.js";
import type { Reducer } from "./reductions.js";
import type { Scanner } from "./scans.js";
import type { Scope } from "./scope.js";
import type { Place } from "./tile.js";

/** What lasts from one turn of an innermost loop to the next. */
export interface LoopState {
  /** The address of the current vector's spills. */
  readonly spill: Register;
  readonly scanners: ReadonlyMap<SweepFold, Scanner>;
  readonly reducers: ReadonlyMap<SweepFold, Reducer>;
}

export const eachStarted = <T>(
  folds: readonly SweepFold[],
  start: (fold: SweepFold, index: number) => T,
): Map<SweepFold, T> => new Map(folds.map((fold, index) => [fold, start(fold, index)]));

export function emitStep(
  { code, spills }: Frame,
  stage: StagePlan,
  { spill, scanners, reducers }: LoopState,
  scope: Scope,
  place: Place,
  isSteady = false,
): void {
  scope.bind(stage.recalls, spills.load(spill, stage.recalls));
  for (const scan of stage.scans) scanners.get(scan)?.step(scope, isSteady);
  for (const { access, value } of stage.stores) place.write(access, scope.value(value));
  spills.store(spill, stage.saves, stateOf(scope, stage.saves));
  for (const fold of stage.reductions) reducers.get(fold)?.step(scope, place);
  for (const scan of stage.scans) scanners.get(scan)?.finishStep?.();
  code.advance(spill, spills.bytes);
}
