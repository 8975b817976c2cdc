// Takes a vector of a brick's rows through all the stages. Each lane has a row, and nothing leaves the registers.
import { type Access, type Expr, reachable, type SweepFold } from "@opfuse/codegen/internal";
import { combine, type State, stateOf } from "../schedule/folds.js";
import type { StagePlan } from "../schedule/recall.js";
import type { Reader, Scope } from "../schedule/scope.js";
import type { Vector } from "../schedule/vectors.js";

/** One position of the rows. */
export interface Step {
  readonly startsScan: boolean;
  readonly read: Reader;
  prefetch(): void;
  write(access: Access, vector: Vector): void;
}

/** Before any branch might. */
const readAll = (scope: Scope, exprs: Iterable<Expr>): unknown =>
  scope.values([...exprs].filter(({ op }) => op === "read"));

export function emitRows(constants: Scope, stages: readonly StagePlan[], steps: readonly Step[]): void {
  const row = constants.child(steps[0].read);
  const scopes = steps.map(({ read }) => row.child(read));
  const states = new Map<SweepFold, State>();
  const advance = (scope: Scope, fold: SweepFold, isFirst: boolean): State => {
    const earlier = isFirst ? stateOf(constants, fold.identity) : (states.get(fold) as State);
    const state = combine(scope, fold, earlier, stateOf(scope, fold.element));
    states.set(fold, state);
    return state;
  };

  for (const { scans, stores, reductions, reducedStores, rowValues, computed } of stages) {
    row.fix(rowValues);
    const newScans = scans.filter((scan) => !states.has(scan));
    for (const [at, scope] of scopes.entries()) {
      steps[at].prefetch();
      readAll(scope, computed);
      for (const scan of newScans) scope.bind(scan.outcome, advance(scope, scan, steps[at].startsScan));
      for (const { access, value } of stores) steps[at].write(access, scope.value(value));
      for (const reduction of reductions) advance(scope, reduction, at === 0);
    }
    for (const reduction of reductions) row.bind(reduction.outcome, states.get(reduction) as State);
    readAll(row, reachable(reducedStores.map(({ value }) => value)));
    for (const { access, value } of reducedStores) steps[0].write(access, row.value(value));
  }
}
