// The outcomes of completed reductions, and what follows from them alone, such as a row's reciprocal deviation.
// These are the same all along a task, so they are computed once, outside its loops.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { postOrder } from "@opfuse/core/internal";
import type { Block, Value } from "./ir.js";
import type { Memory } from "./memory.js";
import { Scope } from "./scope.js";
import type { Symbols } from "./symbols.js";

export class RowValues {
  readonly #scope: Scope;
  readonly #outcomes = new Set<Expr>();
  readonly #isOfRow = new Map<Expr, boolean>();

  constructor(symbols: Symbols, memory: Memory) {
    this.#scope = new Scope(symbols, { load: (...args) => memory.load(...args) });
  }

  complete({ outcome }: SweepFold, state: readonly Value[]): void {
    this.#scope.bind(outcome, state);
    for (const part of outcome) this.#outcomes.add(part);
    this.#isOfRow.clear();
  }

  /** The expression's value, if it is one of these. */
  readonly recall = (expr: Expr): Value | undefined => {
    if (this.#outcomes.size === 0 || expr.uniform) return undefined;
    postOrder(
      [expr],
      ({ args }) => args,
      (each) => this.#isOfRow.has(each),
      (each) => this.#isOfRow.set(each, this.#classify(each)),
    );
    return this.#isOfRow.get(expr) ? this.#scope.valueOf(expr) : undefined;
  };

  /** What computes the values that have been recalled since the last call. It must run before their uses. */
  takeStatements(): Block {
    return this.#scope.statements.splice(0);
  }

  #classify(expr: Expr): boolean {
    if (expr.op === "variable") return this.#outcomes.has(expr);
    if ("access" in expr) return expr.access.kind === "index" && expr.access.count;
    return expr.args.every((arg) => this.#isOfRow.get(arg));
  }
}
