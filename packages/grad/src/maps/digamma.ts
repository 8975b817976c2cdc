import type { Tensor } from "@opfuse/core";
import { add, div, eq, log, lt, mul, round, sub, tan, where } from "@opfuse/ops";
import { byFormat, constant, defineBuiltin, rare } from "@opfuse/ops/internal";

/** B(2k) / 2k, for the Bernoulli numbers B. */
const ASYMPTOTIC = [1 / 12, -1 / 120, 1 / 252, -1 / 240, 1 / 132, -691 / 32760, 1 / 12, -3617 / 8160];

/** ψ(x) = ψ(x + 1) - 1 / x takes x to where the asymptotic series has converged. */
function ofPositive(x: Tensor): Tensor {
  const [steps, terms] = byFormat(x, [5, 4], [10, 8]);
  const far = add(x, steps);
  const inverse = div(1, far);
  const square = mul(inverse, inverse);
  const tail = ASYMPTOTIC.slice(0, terms).reduceRight(
    (so: Tensor, term) => mul(square, add(so, term)),
    constant(0, x.dtype),
  );
  let result: Tensor = sub(log(far), add(mul(inverse, 0.5), tail));
  for (let step = steps - 1; step >= 0; step--) result = sub(result, div(1, add(x, step)));
  return result;
}

/** The derivative of `lgamma`. Its body is smooth, and so gives the higher derivatives. */
export const digamma = defineBuiltin({
  name: "digamma",
  operands: ["x"],
  body(x) {
    // ψ(1 - x) - ψ(x) = π / tan(πx)
    const direct = ofPositive(where(lt(x, 0), sub(1, x), x));
    const fraction = sub(x, round(x));
    const reflected = sub(direct, div(Math.PI, tan(mul(fraction, Math.PI))));
    return rare(lt(x, 0), where(eq(fraction, 0), Number.NaN, reflected), direct);
  },
});
