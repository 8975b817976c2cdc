// Scans and reductions on packs. A fold's state is a list of packs, one for each part of its tuple.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { elementBytes, type Word } from "./code.js";
import { type Pack, type Packs, vectorType } from "./packs.js";
import type { Scope } from "./scope.js";

export type State = readonly Pack[];

/** Masks are brought to one width, so that states can be stored and mixed. */
export function stateOf(scope: Scope, exprs: readonly Expr[]): State {
  return scope
    .values(exprs)
    .map((pack, part) => (exprs[part].type === "bool" ? scope.packs.convert(pack, "i32") : pack));
}

const between = (scope: Scope, fold: SweepFold, earlier: State, later: State): Scope =>
  scope.child().bind(fold.earlier, earlier).bind(fold.later, later);

export const combine = (scope: Scope, fold: SweepFold, earlier: State, later: State): State =>
  stateOf(between(scope, fold, earlier, later), fold.combined);

export const variables = (packs: Packs, state: State): State => state.map((pack) => packs.variable(pack));

/** No part is overwritten before all have been read, since a combiner may pass one through to another's place. */
export function assign(packs: Packs, target: State, state: State): void {
  for (const [part, pack] of variables(packs, state).entries()) packs.assign(target[part], pack);
}

/** The condition on which the combiner gives its later side, if otherwise it gives its earlier one. */
function replacesWhen({ combined, earlier, later }: SweepFold): Expr | undefined {
  const [condition] = combined[0].args;
  const picksASide = combined.every(
    ({ op, args }, part) =>
      op === "select" && args[0] === condition && args[1] === later[part] && args[2] === earlier[part],
  );
  return picksASide ? condition : undefined;
}

/** Sklansky's scan: at each level, the upper half of every block takes in the last lane of its lower half. */
function scanWithin(scope: Scope, fold: SweepFold, element: State): State {
  const { packs } = scope;
  let state = element;
  for (let half = 1; half < packs.lanes; half *= 2) {
    const lastOfLower = state.map((pack) => packs.permute(pack, (lane) => (lane & -(2 * half)) + half - 1));
    const joined = combine(scope, fold, lastOfLower, state);
    state = state.map((pack, part) =>
      packs.permute(pack, (lane) => (lane & half ? packs.lanes + lane : lane), joined[part]),
    );
  }
  return state;
}

/** Scans along the lanes, after `carry`, and moves `carry` on past them. All of its lanes are alike. */
export function scanLanes(scope: Scope, fold: SweepFold, carry: State, element: State): State {
  const { packs } = scope;
  const scanned = variables(packs, carry);
  const scan = (): void => {
    assign(packs, scanned, combine(scope, fold, carry, scanWithin(scope, fold, element)));
    assign(
      packs,
      carry,
      scanned.map((pack) => packs.permute(pack, () => packs.lanes - 1)),
    );
  };
  // If no element alone replaces the carry then, by associativity, no run of them does.
  const replaces = replacesWhen(fold);
  if (replaces) packs.code.when(packs.any(between(scope, fold, carry, element).value(replaces)), scan);
  else scan();
  return scanned;
}

/** Combines all the lanes, leaving the total in the first. */
export function reduceLanes(scope: Scope, fold: SweepFold, start: State): State {
  let state = start;
  for (let half = scope.packs.lanes / 2; half >= 1; half /= 2) {
    state = combine(
      scope,
      fold,
      state,
      state.map((pack) => scope.packs.permute(pack, (lane) => lane ^ half)),
    );
  }
  return state;
}

/** How several states lie in memory, one after another. */
export class StateLayout {
  readonly bytes: number;
  readonly #offsets: number[][];

  constructor(
    private readonly packs: Packs,
    private readonly parts: readonly (readonly Expr[])[],
  ) {
    let end = 0;
    this.#offsets = parts.map((exprs) =>
      exprs.map(({ type }) => {
        end += packs.lanes * elementBytes(vectorType(type));
        return end - packs.lanes * elementBytes(vectorType(type));
      }),
    );
    this.bytes = end;
  }

  load(address: Word, index: number): State {
    return this.parts[index].map(({ type }, part) =>
      this.packs.load(vectorType(type), address, this.#offsets[index][part]),
    );
  }

  store(address: Word, index: number, state: State): void {
    for (const [part, pack] of state.entries())
      this.packs.store("store", pack, address, this.#offsets[index][part]);
  }
}
