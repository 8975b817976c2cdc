// The tail of the normal distribution, and its inverse.
import type { Tensor } from "@opfuse/core";
import { add, div, mul, neg, sub } from "../builtin/arithmetic.js";
import { gt } from "../builtin/logic.js";
import { log, sqrt } from "../builtin/math.js";
import { ERFC, ERFINV_FAR, ERFINV_NEAR } from "./coefficients.js";
import { mulAdd, rare } from "./intrinsics.js";
import { polynomial } from "./polynomial.js";

/** erfc(x) exp(x²), from 0 to where erfc underflows. */
export function scaledErfc(x: Tensor): Tensor {
  const u = div(x, add(x, 2));
  return div(mulAdd(u, polynomial(mulAdd(u, 2, -1), ERFC), 1), mulAdd(x, 2, 1));
}

/** erfinv(x) / x, from 1 - x². `precise` is the same number, and is needed only in the tails. */
export function erfinvRatio(complement: Tensor, precise = complement): Tensor {
  const [w, root] = [neg(log(complement)), sqrt(neg(log(precise)))];
  const far = mul(root, polynomial(sub(root, 4.5), ERFINV_FAR));
  return rare(gt(w, 6.25), far, polynomial(sub(w, 3), ERFINV_NEAR));
}
