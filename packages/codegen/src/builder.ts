import type { Numeric } from "@opfuse/core";
import { caster, wrapperTo } from "@opfuse/core/internal";
import {
  type Arithmetic,
  type Comparison,
  type Expr,
  eagerArgs,
  isFloatType,
  type MachineType,
  type Operation,
} from "./expr.js";

/** An expression, or a constant that takes the machine type of the operand before it. */
export type Term = Expr | Numeric;

const REPRESENTATION: Readonly<Record<MachineType, (value: Numeric) => Numeric>> = {
  bool: caster("float64", "bool"),
  i32: wrapperTo("int32"),
  u32: wrapperTo("uint32"),
  i64: wrapperTo("int64"),
  u64: wrapperTo("uint64"),
  f32: caster("float64", "float32"),
  f64: Number,
};

function detailKey(operation: Operation): string {
  if ("access" in operation) return operation.access.key;
  if ("value" in operation) return Object.is(operation.value, -0) ? "-0" : String(operation.value);
  return Object.values(operation).join();
}

/** Makes expressions, and gives the same object for the same one. It rewrites nothing that could change a result. */
export class Builder {
  readonly #known = new Map<string, Expr>();

  constructor(readonly hasFma: boolean) {}

  make(operation: Operation, type: MachineType, args: readonly Expr[] = []): Expr {
    const key = `${operation.op} ${type} ${detailKey(operation)} ${args.map(({ id }) => id)}`;
    let expr = this.#known.get(key);
    if (!expr) {
      const varies = "access" in operation || operation.op === "variable";
      expr = {
        id: this.#known.size,
        type,
        args,
        uniform: !varies && args.every((arg) => arg.uniform),
        depth: 1 + Math.max(0, ...eagerArgs({ op: operation.op, args }).map(({ depth }) => depth)),
        ...operation,
      };
      this.#known.set(key, expr);
    }
    return expr;
  }

  constant(value: Numeric, type: MachineType): Expr {
    return this.make({ op: "constant", value: REPRESENTATION[type](value) }, type);
  }

  variable(type: MachineType): Expr {
    return this.make({ op: "variable", serial: this.#known.size }, type);
  }

  #like(term: Term, { type }: Expr): Expr {
    return typeof term === "object" ? term : this.constant(term, type);
  }

  arithmetic(op: Arithmetic, a: Expr, b: Term): Expr {
    return this.make({ op }, a.type, [a, this.#like(b, a)]);
  }

  compare(op: Comparison, a: Term, b: Term): Expr {
    const typed = (typeof a === "object" ? a : b) as Expr;
    return this.make({ op }, "bool", [this.#like(a, typed), this.#like(b, typed)]);
  }

  unary(op: "neg" | "abs" | "sqrt", x: Expr): Expr {
    return this.make({ op }, x.type, [x]);
  }

  add = (a: Expr, b: Term): Expr => this.arithmetic("add", a, b);
  sub = (a: Expr, b: Term): Expr => this.arithmetic("sub", a, b);
  mul = (a: Expr, b: Term): Expr => this.arithmetic("mul", a, b);
  and = (a: Expr, b: Term): Expr => this.arithmetic("and", a, b);
  or = (a: Expr, b: Term): Expr => this.arithmetic("or", a, b);
  xor = (a: Expr, b: Term): Expr => this.arithmetic("xor", a, b);
  eq = (a: Term, b: Term): Expr => this.compare("eq", a, b);
  lt = (a: Term, b: Term): Expr => this.compare("lt", a, b);
  le = (a: Term, b: Term): Expr => this.compare("le", a, b);
  shl = (x: Expr, by: number): Expr => this.make({ op: "shl", by }, x.type, [x]);
  shr = (x: Expr, by: number): Expr => this.make({ op: "shr", by }, x.type, [x]);
  not = (x: Expr): Expr => (x.op === "not" ? x.args[0] : this.make({ op: "not" }, x.type, [x]));
  isNaN = (x: Expr): Expr => (isFloatType(x.type) ? this.not(this.eq(x, x)) : this.constant(0, "bool"));

  /** `a * b + c`, fused where the target can. Only for use inside one op's own approximation. */
  mulAdd(a: Expr, b: Term, c: Term): Expr {
    if (!this.hasFma) return this.add(this.mul(a, b), c);
    return this.make({ op: "fma" }, a.type, [a, this.#like(b, a), this.#like(c, a)]);
  }

  select(condition: Expr, ifTrue: Term, ifFalse: Expr): Expr {
    return this.make({ op: "select" }, ifFalse.type, [condition, this.#like(ifTrue, ifFalse), ifFalse]);
  }

  atEdge(condition: Expr, ifTrue: Expr, ifFalse: Expr): Expr {
    return this.make({ op: "select", atEdge: true }, ifFalse.type, [condition, ifTrue, ifFalse]);
  }

  rare(condition: Expr, ifTrue: Term, ifFalse: Expr): Expr {
    return this.make({ op: "rare" }, ifFalse.type, [condition, this.#like(ifTrue, ifFalse), ifFalse]);
  }

  bitcast(x: Expr, type: MachineType): Expr {
    if (x.op === "bitcast") return this.bitcast(x.args[0], type);
    return x.type === type ? x : this.make({ op: "bitcast" }, type, [x]);
  }

  convert(x: Expr, type: MachineType): Expr {
    return x.type === type ? x : this.make({ op: "convert" }, type, [x]);
  }
}
