// Elementwise ops on dtypes, as expressions on machine types.
import type { DType, Numeric, Primitive } from "@opfuse/core";
import { type Algebra, type Application, interpretBody, isFloat, isHalf } from "@opfuse/core/internal";
import { Builder } from "./builder.js";
import { castElement, wrapInteger } from "./cast.js";
import { type Expr, machineTypeOf } from "./expr.js";
import { decodeHalf, encodeHalf, roundToHalf } from "./half.js";
import { INTRINSICS, type Rule } from "./intrinsics.js";
import { exp, expHigh, log } from "./math.js";
import type { Target } from "./sweep.js";

/** These give a value that is already in its dtype. */
const EXACT: Partial<Record<Primitive, Rule>> = {
  copy: (_, [x]) => x,
  full: (_, [x]) => x,
  where: (b, [condition, x, y]) => b.select(condition, x, y),
  maximum: (b, [x, y]) => b.arithmetic(x.type === "bool" ? "or" : "max", x, y),
  minimum: (b, [x, y]) => b.arithmetic(x.type === "bool" ? "and" : "min", x, y),
  eq: (b, [x, y]) => (x.type === "bool" ? b.not(b.xor(x, y)) : b.eq(x, y)),
  lt: (b, [x, y]) => (x.type === "bool" ? b.and(b.not(x), y) : b.lt(x, y)),
  le: (b, [x, y]) => (x.type === "bool" ? b.or(b.not(x), y) : b.le(x, y)),
  logicalAnd: (b, [x, y]) => b.and(x, y),
  logicalOr: (b, [x, y]) => b.or(x, y),
  logicalNot: (b, [x]) => b.not(x),
};

/** These may leave a narrow dtype, and are rounded or wrapped back into it. */
const INEXACT: Partial<Record<Primitive, Rule>> = {
  add: (b, [x, y]) => (x.type === "bool" ? b.or(x, y) : b.add(x, y)),
  sub: (b, [x, y]) => b.sub(x, y),
  mul: (b, [x, y]) => (x.type === "bool" ? b.and(x, y) : b.mul(x, y)),
  div: (b, [x, y]) => b.arithmetic("div", x, y),
  neg: (b, [x]) => b.unary("neg", x),
  abs: (b, [x]) => (x.type.startsWith("u") ? x : b.unary("abs", x)),
  sqrt: (b, [x]) => b.unary("sqrt", x),
  exp: (b, [x], { attrs }, { float64 }) =>
    (attrs.precision === "high" && x.type === "f32" && float64 ? expHigh : exp)(b, x),
  log: (b, [x]) => log(b, x),
  cast: (b, [x], { operands, dtype }) => castElement(b, x, operands[0], dtype),
};

export class ElementLowering implements Algebra<Expr> {
  readonly b: Builder;
  /** Encoding a half rounds it anyway, so a store starts from the value before rounding. */
  readonly #unrounded = new Map<Expr, { dtype: DType; before: Expr }>();

  constructor(private readonly target: Target) {
    this.b = new Builder(target.fma);
  }

  constant(value: Numeric, dtype: DType): Expr {
    return this.b.constant(value, machineTypeOf(dtype));
  }

  apply(application: Application, args: Expr[]): Expr {
    const { b, target } = this;
    const { primitive, intrinsic } = application.op;
    const by = (rule?: Rule): Expr | undefined => rule?.(b, args, application, target);
    const own = target.lower?.(b, application, args);
    const exact = !own && primitive && by(EXACT[primitive]);
    if (exact) return exact;
    const known = intrinsic && !target.lacks?.includes(intrinsic) ? INTRINSICS[intrinsic] : undefined;
    const wide = own ?? by(primitive ? INEXACT[primitive] : known);
    return wide ? this.#narrow(wide, application.dtype) : interpretBody(application, args, this);
  }

  #narrow(x: Expr, dtype: DType): Expr {
    if (!isHalf(dtype)) return isFloat(dtype) || dtype === "bool" ? x : wrapInteger(this.b, x, dtype);
    const rounded =
      (dtype === "float16" && this.target.roundToFloat16?.(this.b, x)) || roundToHalf(this.b, x, dtype);
    this.#unrounded.set(rounded, { dtype, before: x });
    return rounded;
  }

  #isEncoded(dtype: DType): dtype is "float16" | "bfloat16" {
    return dtype === "bfloat16" || (dtype === "float16" && !this.target.roundToFloat16);
  }

  /** A value from the machine type that `read` gives for its storage. */
  fromStorage(dtype: DType, read: (type: Expr["type"]) => Expr): Expr {
    if (dtype === "bool") return this.b.not(this.b.eq(read("i32"), 0));
    return this.#isEncoded(dtype) ? decodeHalf(this.b, read("i32"), dtype) : read(machineTypeOf(dtype));
  }

  toStorage(dtype: DType, value: Expr): Expr {
    if (dtype === "bool") return castElement(this.b, value, "bool", "uint8");
    const rounding = this.#unrounded.get(value);
    const x = rounding?.dtype === dtype ? rounding.before : value;
    return this.#isEncoded(dtype) ? encodeHalf(this.b, x, dtype) : x;
  }
}
