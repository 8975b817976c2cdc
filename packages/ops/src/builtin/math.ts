import type { Tensor } from "@opfuse/core";
import { defineOp, definePrimitive } from "../define-op.js";
import { abs, add, div, minimum, mul, neg, sub } from "./arithmetic.js";
import { eq, gt, logicalAnd, lt, where } from "./logic.js";

const OF_A_FLOAT = { operands: ["x"], promotion: "float" } as const;

export const exp = definePrimitive({
  ...OF_A_FLOAT,
  name: "exp",
  options: { precision: ["intrinsic", "high"] },
  summary: 'The exponential. `precision` is `"intrinsic"` (fastest) or `"high"`.',
});

export const log = definePrimitive({ ...OF_A_FLOAT, name: "log", summary: "The natural logarithm." });

export const sqrt = definePrimitive({ ...OF_A_FLOAT, name: "sqrt", summary: "The square root." });

export const xlogy = defineOp({
  name: "xlogy",
  operands: ["x", "y"],
  promotion: "float",
  summary: "NaN if `y` is NaN; else 0 if `x` is 0; else `x * log(y)`.",
  body: (x, y) => where(logicalAnd(eq(x, 0), eq(y, y)), 0, mul(x, log(y))),
});

/** The first `terms` terms of a power series, by Horner's rule. */
function series(x: Tensor, terms: number, coefficient: (power: number) => number): Tensor {
  let total: Tensor = add(mul(x, coefficient(terms - 1)), coefficient(terms - 2));
  for (let power = terms - 3; power >= 0; power--) total = add(mul(total, x), coefficient(power));
  return total;
}

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

// expm1 and log1p use a series near zero. The shorter tricks that undo a rounding error, such as dividing by
// (1 + x) - 1, do not survive a GPU compiler that reassociates.

export const expm1 = defineOp({
  ...OF_A_FLOAT,
  name: "expm1",
  summary: "`exp(x) - 1`, accurate near zero.",
  body: (x) => {
    const nearZero = mul(
      x,
      series(x, x.dtype === "float64" ? 15 : 9, (power) => 1 / factorial(power + 1)),
    );
    return where(lt(abs(x), 0.5), nearZero, sub(exp(x), 1));
  },
});

export const log1p = defineOp({
  ...OF_A_FLOAT,
  name: "log1p",
  summary: "`log(1 + x)`, accurate near zero.",
  body: (x) => {
    // log1p(x) = 2 atanh(s), whose first term 2s equals x - sx.
    const s = div(x, add(x, 2));
    const square = mul(s, s);
    const tail = mul(
      square,
      series(square, x.dtype === "float64" ? 16 : 7, (power) => 2 / (2 * power + 3)),
    );
    const nearZero = sub(x, mul(s, sub(x, tail)));
    return where(logicalAnd(gt(x, -0.5), lt(x, 1)), nearZero, log(add(x, 1)));
  },
});

export const sigmoid = defineOp({
  ...OF_A_FLOAT,
  name: "sigmoid",
  summary: "`1 / (1 + exp(-x))`.",
  body: (x) => div(1, add(1, exp(neg(x)))),
});

export const tanh = defineOp({
  ...OF_A_FLOAT,
  name: "tanh",
  summary: "The hyperbolic tangent.",
  body: (x) => {
    // Past 20 the result is 1 in every dtype, and the cap keeps the quotient from being Inf / Inf.
    const grown = expm1(mul(2, minimum(abs(x), 20)));
    const magnitude = div(grown, add(grown, 2));
    return where(gt(x, 0), magnitude, where(lt(x, 0), neg(magnitude), x));
  },
});
