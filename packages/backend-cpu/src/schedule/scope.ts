// Lays out a sweep's expressions as instructions on vectors, each at most once on any path.
import type { Expr } from "@opfuse/codegen/internal";
import { eagerArgs } from "@opfuse/codegen/internal";
import { postOrder } from "@opfuse/core/internal";
import { divideByInvariant } from "#tuning/schedule/division";
import { type Vector, type Vectors, vectorType } from "./vectors.js";

/** Supplies the expressions that touch memory. */
export type Reader = (expr: Expr, args: readonly Vector[]) => Vector;

/** The longest chain starts soonest, and no register holds a short one, such as a mask, while it runs. */
const deepestFirst = (expr: Expr): Expr[] => eagerArgs(expr).toSorted((a, b) => b.depth - a.depth);

export class Scope {
  readonly #values = new Map<Expr, Vector>();
  /** The values, of this scope and its relatives, that stay the same throughout an innermost loop. */
  readonly #invariants: Set<Vector>;

  constructor(
    readonly vectors: Vectors,
    private readonly read: Reader,
    private readonly parent?: Scope,
  ) {
    this.#invariants = parent ? parent.#invariants : new Set();
  }

  /** For a branch, a loop body, or one use of a combiner. It sees what this scope has, and leaks nothing back. */
  child(read = this.read): Scope {
    return new Scope(this.vectors, read, this);
  }

  bind(exprs: readonly Expr[], values: readonly Vector[]): this {
    for (const [index, expr] of exprs.entries()) this.#values.set(expr, values[index]);
    return this;
  }

  /** Says that these will not change in the innermost loop. Those of the outermost scope never do. */
  fix(exprs: readonly Expr[]): void {
    for (const value of this.values(exprs)) this.#invariants.add(value);
  }

  values(exprs: readonly Expr[]): Vector[] {
    postOrder(
      exprs,
      deepestFirst,
      (expr) => this.#find(expr) !== undefined,
      (expr) => this.#define(expr),
    );
    return exprs.map((expr) => this.#find(expr) as Vector);
  }

  value(expr: Expr): Vector {
    return this.values([expr])[0];
  }

  #find(expr: Expr): Vector | undefined {
    return this.#values.get(expr) ?? (this.parent ? this.parent.#find(expr) : undefined);
  }

  #define(expr: Expr): void {
    const args = eagerArgs(expr).map((arg) => this.#find(arg) as Vector);
    const value = this.#compute(expr, args);
    const isDerived = args.length > 0 && args.every((arg) => this.#invariants.has(arg));
    if (!this.parent || isDerived) this.#invariants.add(value);
    this.#values.set(expr, value);
  }

  #divide(a: Vector, b: Vector): Vector {
    const { vectors } = this;
    return this.#invariants.has(b) && !this.#invariants.has(a)
      ? divideByInvariant(vectors, a, b)
      : vectors.apply("div", a, b);
  }

  #compute(expr: Expr, args: readonly Vector[]): Vector {
    const { vectors } = this;
    const type = vectorType(expr.type);
    const [a, b, c] = args;
    switch (expr.op) {
      case "constant":
        return vectors.constant(type, expr.type === "bool" && expr.value ? -1 : expr.value);
      case "add":
        return vectors.add(a, b);
      case "div":
        return this.#divide(a, b);
      case "sub":
      case "mul":
      case "sqrt":
        return vectors.apply(expr.op, ...args);
      case "fma":
        return vectors.fma(a, b, c);
      case "and":
      case "or":
      case "xor":
        return vectors.bitwise(expr.op, a, b);
      case "eq":
      case "lt":
      case "le":
        return vectors.compare(expr.op, a, b);
      case "neg":
      case "abs":
      case "not":
        return vectors[expr.op](a);
      case "max":
      case "min":
        return vectors[expr.op](a, b);
      case "shl":
      case "shr":
        return vectors.map(type, { op: expr.op, by: expr.by }, a);
      case "bitcast":
      case "convert":
        return vectors[expr.op](a, type);
      case "select":
        return vectors.select(a, b, c);
      case "rare": {
        const result = vectors.variable(b);
        vectors.code.seldom(vectors.any(a), () =>
          vectors.assign(result, vectors.select(a, this.child().value(expr.args[1]), b)),
        );
        return result;
      }
      case "intrinsic":
        return vectors.map(type, { op: "roundToFloat16" }, a);
      default:
        return this.read(expr, args);
    }
  }
}
