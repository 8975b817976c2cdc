import type { Tensor } from "@opfuse/core";
import { abs, add, maximum, mul, neg, sub } from "./arithmetic.js";
import { eq, ge, where } from "./logic.js";
import { exp, log1p } from "./math.js";

/**
 * log(sum(exp(x))) in one pass. The state is the largest element and the sum of exp(x - largest) over the others,
 * so nothing overflows, and terms far below the largest still count.
 */
export const LOG_SUM = {
  promotion: "float",
  rounds: true,
  identity: [-Infinity, -1],
  twoSided: true,
  lift: ([x]: readonly Tensor[]) => [x, 0],
  combine([peakA, restA]: Tensor[], [peakB, restB]: Tensor[]): Tensor[] {
    const aLeads = ge(peakA, peakB);
    // Equal infinities have no difference.
    const scale = exp(where(eq(peakA, peakB), 0, neg(abs(sub(peakA, peakB)))));
    const trailing = mul(add(where(aLeads, restB, restA), 1), scale);
    return [maximum(peakA, peakB), add(where(aLeads, restA, restB), trailing)];
  },
  finish: ([peak, rest]: Tensor[]): Tensor => add(peak, log1p(rest)),
} as const;
