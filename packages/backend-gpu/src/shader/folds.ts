// A fold's states in a shader, and how the lanes of a task join theirs through workgroup memory.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { WORKGROUP_SIZE } from "../schedule/tiling.js";
import type { Block, Item, Local, Value } from "./ir.js";
import { Scope } from "./scope.js";
import type { Symbols } from "./symbols.js";
import { assign, BARRIER, define, itemOf, le, loop, lt, mul, or, sub, when, xor } from "./syntax.js";
import { INVOCATION } from "./task.js";

export const copy = (into: readonly (Local | Item)[], state: readonly Value[]): Block =>
  into.map((place, part) => assign(place, state[part]));

export class FoldWriter {
  /** The state so far: a scan's carry, or what a reduction has folded. */
  readonly state: readonly Local[];

  constructor(
    private readonly symbols: Symbols,
    readonly fold: SweepFold,
    hint: string,
  ) {
    this.state = this.newState(hint);
  }

  newState(hint: string): Local[] {
    return this.fold.outcome.map(({ type }) => this.symbols.local(hint, type));
  }

  /** Declares the variables of a state, as the identity. */
  declare(state = this.state): Block {
    const scope = new Scope(this.symbols);
    const identity = scope.valuesOf(this.fold.identity);
    return [...scope.statements, ...state.map((local, part) => define(local, identity[part], "var"))];
  }

  /** Sets the state to the values of `parts`. */
  set(parts: readonly Expr[], scope = new Scope(this.symbols)): Block {
    const values = scope.valuesOf(parts);
    return [...scope.statements, ...copy(this.state, values)];
  }

  /** Adds the combiner's statements to `scope`, and gives its result. */
  combine(scope: Scope, earlier: readonly Value[], later: readonly Value[]): Local[] {
    const inner = new Scope(this.symbols).bind(this.fold.earlier, earlier).bind(this.fold.later, later);
    const combined = inner.valuesOf(this.fold.combined);
    scope.statements.push(...inner.statements);
    return combined;
  }

  /** Takes the element at the scope's position into a state. */
  absorb(scope: Scope, into = this.state): void {
    const combined = this.combine(scope, into, scope.valuesOf(this.fold.element));
    scope.statements.push(...copy(into, combined));
  }

  /**
   * Moves the state past the `own` states of all the task's lanes, and sets `before` to what precedes this lane's.
   * States alternate between the two halves of each array, so each doubling needs one barrier. The identity lands on
   * the right only past the end of a row, or in a reduction, which commutes.
   */
  joinLanes(lane: Value, own: readonly Local[], before?: readonly Local[]): Block {
    const { symbols, state } = this;
    const arrays = own.map(({ type }) => symbols.workgroupArray("shared_states", type, 2 * WORKGROUP_SIZE));
    const shared = (index: Value): Item[] => arrays.map((array) => itemOf(array, index));
    const [slot, distance, doubling] = ["slot", "distance", "doubling"].map((hint) => symbols.local(hint));
    const publish = [...copy(shared(slot), own), BARRIER];
    const exclusive = before && [
      ...before.map((local, part) => define(local, state[part], "var")),
      when(lt(0, lane), this.#update(before, before, shared(sub(slot, 1)))),
    ];
    return [
      define(slot, INVOCATION, "var"),
      define(distance, 1, "var"),
      BARRIER,
      ...publish,
      loop(doubling, symbols.ofDispatch("lanesLog2"), 1, [
        when(le(distance, lane), this.#update(own, shared(sub(slot, distance)), own)),
        assign(slot, xor(slot, WORKGROUP_SIZE)),
        assign(distance, mul(distance, 2)),
        ...publish,
      ]),
      ...(exclusive ?? []),
      ...this.#update(state, state, shared(or(slot, sub(symbols.ofDispatch("lanes"), 1)))),
    ];
  }

  #update(into: readonly Local[], earlier: readonly Value[], later: readonly Value[]): Block {
    const scope = new Scope(this.symbols);
    const combined = this.combine(scope, earlier, later);
    return [...scope.statements, ...copy(into, combined)];
  }
}
