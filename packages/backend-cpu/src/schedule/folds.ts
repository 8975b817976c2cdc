// Scans and reductions on vectors. A fold's state is a list of vectors, one for each part of its tuple.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { combineExtremes } from "#tuning/schedule/extremes";
import { elementBytes, type Word } from "./code.js";
import { replacesWhen } from "./replacing.js";
import type { Scope } from "./scope.js";
import { type Vector, type Vectors, vectorType } from "./vectors.js";

export type State = readonly Vector[];

/** Masks are brought to one width, so that states can be stored and mixed. */
export function stateOf(scope: Scope, exprs: readonly Expr[]): State {
  return scope
    .values(exprs)
    .map((vector, part) => (exprs[part].type === "bool" ? scope.vectors.convert(vector, "i32") : vector));
}

const between = (scope: Scope, fold: SweepFold, earlier: State, later: State): Scope =>
  scope.child().bind(fold.earlier, earlier).bind(fold.later, later);

export function combine(scope: Scope, fold: SweepFold, earlier: State, later: State): State {
  return (
    combineExtremes(scope.vectors, fold, earlier, later) ??
    stateOf(between(scope, fold, earlier, later), fold.combined)
  );
}

export const variables = (vectors: Vectors, state: State): State =>
  state.map((vector) => vectors.variable(vector));

/** No part is overwritten before all have been read, since a combiner may pass one through to another's place. */
export function assign(vectors: Vectors, target: State, state: State): void {
  for (const [part, vector] of variables(vectors, state).entries()) vectors.assign(target[part], vector);
}

/** `ifTrue` in the lanes of `mask`, and `ifFalse` in the rest. */
export const selectState = (vectors: Vectors, mask: Vector, ifTrue: State, ifFalse: State): State =>
  ifTrue.map((vector, part) => vectors.select(mask, vector, ifFalse[part]));

/** Runs `body`, unless the fold picks a side and every lane would keep its earlier one. */
export function unlessKept(
  scope: Scope,
  fold: SweepFold,
  earlier: State,
  later: State,
  body: () => void,
): void {
  const { vectors } = scope;
  const replaces = replacesWhen(fold);
  if (replaces) vectors.code.when(vectors.any(between(scope, fold, earlier, later).value(replaces)), body);
  else body();
}

/** Sklansky's scan: at each level, the upper half of every block takes in the last lane of its lower half. */
function scanWithin(scope: Scope, fold: SweepFold, element: State): State {
  const { vectors } = scope;
  let state = element;
  for (let half = 1; half < vectors.lanes; half *= 2) {
    const lastOfLower = state.map((vector) =>
      vectors.permute(vector, (lane) => (lane & -(2 * half)) + half - 1),
    );
    const joined = combine(scope, fold, lastOfLower, state);
    state = state.map((vector, part) =>
      vectors.permute(vector, (lane) => (lane & half ? vectors.lanes + lane : lane), joined[part]),
    );
  }
  return state;
}

/** Scans along the lanes, after `carry`, and moves `carry` on past them. All of its lanes are alike. */
export function scanLanes(scope: Scope, fold: SweepFold, carry: State, element: State): State {
  const { vectors } = scope;
  // Reading only one register of each part leaves the others free for the loop.
  const before = carry.map((vector) => vector.map(() => vector[0]));
  const scanned = variables(vectors, before);
  const scan = (): void => {
    assign(vectors, scanned, combine(scope, fold, before, scanWithin(scope, fold, element)));
    assign(
      vectors,
      carry,
      scanned.map((vector) => vectors.spread(vector, vectors.lanes - 1)),
    );
  };
  // If no element alone replaces the carry then, by associativity, no stretch of them does.
  unlessKept(scope, fold, before, element, scan);
  return scanned;
}

/** For lanes that follow one another after `carry`: the state before each of them, and the state after them all. */
export function chainLanes(scope: Scope, fold: SweepFold, carry: State, totals: State): [State, State] {
  const { vectors } = scope;
  const after = variables(vectors, carry);
  const before = scanLanes(scope, fold, after, totals).map((vector, part) =>
    vectors.permute(vector, (lane) => (lane === 0 ? vectors.lanes : lane - 1), carry[part]),
  );
  return [before, after];
}

/** Combines all the lanes, and gives the total in each. */
export function reduceLanes(scope: Scope, fold: SweepFold, start: State): State {
  let state = start;
  for (let half = scope.vectors.lanes / 2; half >= 1; half /= 2) {
    state = combine(
      scope,
      fold,
      state,
      state.map((vector) => scope.vectors.permute(vector, (lane) => lane ^ half)),
    );
  }
  return state.map((vector) => scope.vectors.spread(vector, 0));
}

/** The bytes that one vector of each of `exprs` takes. */
export const stateBytes = (exprs: readonly Expr[], lanes: number): number =>
  exprs.reduce((total, { type }) => total + lanes * elementBytes(vectorType(type)), 0);

/** How a vector of each of some expressions lies in memory, one after another. */
export class StateLayout {
  readonly bytes: number;
  readonly #offsets = new Map<Expr, number>();

  constructor(
    private readonly vectors: Vectors,
    exprs: readonly Expr[],
  ) {
    let end = 0;
    for (const expr of new Set(exprs)) {
      this.#offsets.set(expr, end);
      end += stateBytes([expr], vectors.lanes);
    }
    this.bytes = end;
  }

  load(address: Word, exprs: readonly Expr[]): State {
    return exprs.map((expr) => this.vectors.load(vectorType(expr.type), address, this.#offsets.get(expr)));
  }

  store(address: Word, exprs: readonly Expr[], state: State): void {
    for (const [part, vector] of state.entries())
      this.vectors.store("store", vector, address, this.#offsets.get(exprs[part]));
  }
}
