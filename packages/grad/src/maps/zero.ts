// A zero cotangent stays zero.
import type { Tensor } from "@opfuse/core";
import { eq, mul, where } from "@opfuse/ops";
import { defineBuiltin } from "@opfuse/ops/internal";

/**
 * `multiple`, which is some multiple of `g`, but 0 wherever `g` is. Its own derivative is that of `multiple`, except
 * where that is the NaN of 0 × Inf or 0 × NaN. So second derivatives stay right where a cotangent is zero.
 */
export const keepingZero = defineBuiltin({
  name: "keepingZero",
  operands: ["g", "multiple"],
  body: (g, multiple) => where(eq(g, 0), 0, multiple),
});

/** A product in which a zero on either side wins, so that it does in any grouping. */
export const times = (a: Tensor, b: Tensor): Tensor => keepingZero(a, keepingZero(b, mul(a, b)));
