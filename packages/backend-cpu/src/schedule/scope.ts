// Lays out a sweep's expressions as instructions on packs, each at most once on any path.
import type { Expr } from "@opfuse/codegen/internal";
import { postOrder } from "@opfuse/core/internal";
import { type Pack, type Packs, vectorType } from "./packs.js";

/** Supplies the expressions that touch memory. */
export type Reader = (expr: Expr, args: readonly Pack[]) => Pack;

/** What a `rare` does in its seldom case is laid out later, behind a branch. */
export const eagerArgs = ({ op, args }: Expr): readonly Expr[] => (op === "rare" ? [args[0], args[2]] : args);

export class Scope {
  readonly #values = new Map<Expr, Pack>();

  constructor(
    readonly packs: Packs,
    private readonly read: Reader,
    private readonly parent?: Scope,
  ) {}

  /** For a branch, a loop body, or one use of a combiner. It sees what this scope has, and leaks nothing back. */
  child(read = this.read): Scope {
    return new Scope(this.packs, read, this);
  }

  bind(exprs: readonly Expr[], values: readonly Pack[]): this {
    for (const [index, expr] of exprs.entries()) this.#values.set(expr, values[index]);
    return this;
  }

  values(exprs: readonly Expr[]): Pack[] {
    postOrder(
      exprs,
      eagerArgs,
      (expr) => this.#find(expr) !== undefined,
      (expr) => this.#values.set(expr, this.#compute(expr)),
    );
    return exprs.map((expr) => this.#find(expr) as Pack);
  }

  value(expr: Expr): Pack {
    return this.values([expr])[0];
  }

  #find(expr: Expr): Pack | undefined {
    return this.#values.get(expr) ?? (this.parent ? this.parent.#find(expr) : undefined);
  }

  #compute(expr: Expr): Pack {
    const { packs } = this;
    const type = vectorType(expr.type);
    const args = eagerArgs(expr).map((arg) => this.#find(arg) as Pack);
    const [a, b, c] = args;
    switch (expr.op) {
      case "constant":
        return packs.constant(type, expr.type === "bool" && expr.value ? -1 : expr.value);
      case "add":
      case "sub":
      case "mul":
      case "div":
      case "sqrt":
      case "fma":
        return packs.apply(expr.op, ...args);
      case "and":
      case "or":
      case "xor":
        return packs.bitwise(expr.op, a, b);
      case "eq":
      case "lt":
      case "le":
        return packs.compare(expr.op, a, b);
      case "neg":
      case "abs":
      case "not":
        return packs[expr.op](a);
      case "max":
      case "min":
        return packs[expr.op](a, b);
      case "shl":
      case "shr":
        return packs.map(type, { op: expr.op, by: expr.by }, a);
      case "bitcast":
      case "convert":
        return packs[expr.op](a, type);
      case "select":
        return packs.select(a, b, c);
      case "rare": {
        const result = packs.variable(b);
        packs.code.seldom(packs.any(a), () =>
          packs.assign(result, packs.select(a, this.child().value(expr.args[1]), b)),
        );
        return result;
      }
      case "intrinsic":
        return packs.map(type, { op: "roundToFloat16" }, a);
      default:
        return this.read(expr, args);
    }
  }
}
