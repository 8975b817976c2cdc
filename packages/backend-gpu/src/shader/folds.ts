// A fold's states in a shader.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import type { Block, Item, Local, Value } from "./ir.js";
import { Scope } from "./scope.js";
import type { Symbols } from "./symbols.js";
import { assign, define } from "./syntax.js";

export const copy = (into: readonly (Local | Item)[], state: readonly Value[]): Block =>
  into.map((place, part) => assign(place, state[part]));

export const declareCopy = (locals: readonly Local[], state: readonly Value[]): Block =>
  locals.map((local, part) => define(local, state[part], "var"));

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
    return [...scope.statements, ...declareCopy(state, identity)];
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

  /** Sets a state to the combination of two. */
  update(into: readonly Local[], earlier: readonly Value[], later: readonly Value[]): Block {
    const scope = new Scope(this.symbols);
    const combined = this.combine(scope, earlier, later);
    return [...scope.statements, ...copy(into, combined)];
  }
}
