// The rules of the primitives, and of the ops whose bodies would mislead: approximations, bit tricks, steps that
// overflow, and kinks that PyTorch takes another way. Every other op is differentiated through its body.
import type { Attrs, Op, Tensor } from "@opfuse/core";
import {
  abs,
  add,
  atan,
  atan2,
  cast,
  ceil,
  clamp,
  cos,
  detach,
  div,
  eq,
  erf,
  erfc,
  erfinv,
  exp,
  expm1,
  floor,
  floorDivide,
  ge,
  gelu,
  gt,
  isnan,
  le,
  lgamma,
  log,
  log1p,
  log2,
  log10,
  logicalAnd,
  logicalOr,
  lt,
  maximum,
  minimum,
  mul,
  neg,
  pow,
  relu,
  remainder,
  round,
  rsqrt,
  sigmoid,
  sign,
  silu,
  sin,
  sqrt,
  sub,
  tan,
  tanh,
  trunc,
  where,
  xlogy,
} from "@opfuse/ops";
import { clampMax, clampMin, GELU_CUBIC, GELU_LINEAR } from "@opfuse/ops/internal";
import type { Cotangent } from "../cotangent.js";
import { digamma } from "./digamma.js";
import { keepingZero } from "./zero.js";

/** The operands' cotangents, from `g`, that of the result `y`. */
export type Rule = (g: Tensor, operands: readonly Tensor[], y: Tensor, attrs: Attrs) => Cotangent[];

/** For a rule that multiplies `g`, and does not merely choose where it goes. */
const scaling =
  (rule: Rule): Rule =>
  (g, ...rest) =>
    rule(g, ...rest).map((multiple) => multiple && keepingZero(g, multiple));

const slope = (derivative: (x: Tensor, y: Tensor, attrs: Attrs) => Tensor): Rule =>
  scaling((g, [x], y, attrs) => [mul(g, derivative(x, y, attrs))]);

const inverseSlope = (inverse: (x: Tensor, y: Tensor) => Tensor): Rule =>
  scaling((g, [x], y) => [div(g, inverse(x, y))]);

const flat: Rule = () => [];

const only = (condition: Tensor, g: Tensor): Tensor => where(condition, g, 0);
const unless = (condition: Tensor, g: Tensor): Tensor => where(condition, 0, g);
const square = (x: Tensor): Tensor => mul(x, x);

/** A tie shares the cotangent evenly. */
const extreme =
  (loses: typeof lt): Rule =>
  (g, [a, b]) => {
    const share = where(eq(a, b), mul(g, 0.5), g);
    return [unless(loses(a, b), share), unless(loses(b, a), share)];
  };

const bell = (x: Tensor, height: number): Tensor => mul(exp(neg(square(x))), height);
const TWO_OVER_ROOT_PI = 2 / Math.sqrt(Math.PI);

/** Of `x * sigmoid(u)`, where `rate` is `x` times the derivative of `u`. */
function gatedSlope(u: Tensor, rate: Tensor): Tensor {
  const gate = sigmoid(u);
  const spread = mul(gate, sub(1, gate));
  return add(gate, keepingZero(spread, mul(spread, rate)));
}

function geluSlope(x: Tensor, _: Tensor, { approximate }: Attrs): Tensor {
  if (approximate === "tanh") {
    const cubic = (factor: number): Tensor => mul(x, add(mul(square(x), factor * GELU_CUBIC), GELU_LINEAR));
    return gatedSlope(cubic(1), cubic(3));
  }
  const u = mul(x, -Math.SQRT1_2);
  return sub(mul(erfc(u), 0.5), mul(u, bell(u, TWO_OVER_ROOT_PI / 2)));
}

export const RULES = new Map<Op, Rule>(
  (
    [
      [add, (g) => [g, g]],
      [sub, (g) => [g, neg(g)]],
      [neg, (g) => [neg(g)]],
      [cast, (g) => [g]],
      [where, (g, [condition]) => [undefined, only(condition, g), unless(condition, g)]],
      [abs, (g, [x]) => [where(gt(x, 0), g, only(lt(x, 0), neg(g)))]],
      [maximum, extreme(lt)],
      [minimum, extreme(gt)],
      [relu, (g, [x]) => [unless(le(x, 0), g)]],
      [clampMin, (g, [x, min]) => [only(ge(x, min), g), only(lt(x, min), g)]],
      [clampMax, (g, [x, max]) => [only(le(x, max), g), only(gt(x, max), g)]],
      [
        clamp,
        (g, [x, min, max]) => [
          only(logicalAnd(ge(x, min), le(x, max)), g),
          only(logicalAnd(lt(x, min), le(min, max)), g),
          only(logicalOr(gt(x, max), lt(max, min)), g),
        ],
      ],
      [
        keepingZero,
        (g, [factor, multiple]) => [undefined, unless(logicalAnd(eq(factor, 0), isnan(multiple)), g)],
      ],
      ...[detach, sign, floor, ceil, round, trunc, floorDivide].map((op) => [op, flat] as const),

      [mul, scaling((g, [a, b]) => [mul(g, b), mul(g, a)])],
      [div, scaling((g, [a, b]) => [div(g, b), neg(mul(div(g, b), div(a, b)))])],
      [remainder, (g, [a, b]) => [g, keepingZero(g, mul(neg(g), floorDivide(a, b)))]],
      [sqrt, inverseSlope((_, y) => add(y, y))],
      [rsqrt, slope((_, y) => mul(mul(square(y), y), -0.5))],
      [
        pow,
        scaling((g, [x, n], y) => [
          mul(g, keepingZero(n, mul(n, pow(x, sub(n, 1))))),
          mul(g, unless(logicalAnd(eq(x, 0), ge(n, 0)), mul(y, log(x)))),
        ]),
      ],

      [exp, slope((_, y) => y)],
      [expm1, slope((x) => exp(x))],
      [log, inverseSlope((x) => x)],
      [log1p, inverseSlope((x) => add(x, 1))],
      [log2, inverseSlope((x) => mul(x, Math.LN2))],
      [log10, inverseSlope((x) => mul(x, Math.LN10))],
      [
        xlogy,
        scaling((g, [x, y]) => [
          mul(g, unless(logicalAnd(eq(x, 0), le(y, 0)), log(y))),
          mul(g, unless(logicalAnd(eq(x, 0), eq(y, 0)), div(x, y))),
        ]),
      ],

      [sin, slope((x) => cos(x))],
      [cos, slope((x) => neg(sin(x)))],
      [tan, slope((_, y) => add(square(y), 1))],
      [atan, inverseSlope((x) => add(square(x), 1))],
      [
        atan2,
        scaling((g, [rise, run]) => {
          const radius = add(square(rise), square(run));
          const share = unless(eq(radius, 0), div(g, radius));
          return [mul(share, run), neg(mul(share, rise))];
        }),
      ],

      [erf, slope((x) => bell(x, TWO_OVER_ROOT_PI))],
      [erfc, slope((x) => bell(x, -TWO_OVER_ROOT_PI))],
      [erfinv, inverseSlope((_, y) => bell(y, TWO_OVER_ROOT_PI))],
      [lgamma, slope((x) => digamma(x))],
      [tanh, slope((_, y) => sub(1, square(y)))],
      [sigmoid, slope((_, y) => mul(y, sub(1, y)))],
      [silu, slope((x) => gatedSlope(x, x))],
      [gelu, slope(geluSlope)],
    ] satisfies (readonly [{ op: Op }, Rule])[]
  ).map(([{ op }, rule]) => [op, rule]),
);
