// What WGSL can compute, and where its arithmetic departs from the shared lowering.
import { type Builder, type Expr, logNormal, type Target } from "@opfuse/codegen/internal";
import type { Accuracy, Node } from "@opfuse/core";
import { xlogy } from "@opfuse/ops";
import { dtypesWithin } from "../dtypes-within.js";

export const ACCURACY: Accuracy = Object.freeze({
  exp: 3,
  expPerUnit: 2,
  expHigh: 2,
  log: 3,
  xlogy: 6,
  // WGSL allows a division 2.5 ULP, and defines sqrt as a division by an inverse root that is within 2.
  divide: 4.5,
  float64: 0,
  sum: 1e-5,
  flushesSubnormals: true,
});

const SMALLEST_NORMAL = 2 ** -126;

/** The driver's log has only an absolute bound near 1. A subnormal is read from its bits, which cannot flush. */
function log(b: Builder, x: Expr): Expr {
  const isTiny = b.lt(x, SMALLEST_NORMAL);
  const normal = b.select(isTiny, b.convert(b.bitcast(x, "i32"), "f32"), x);
  const finite = b.sub(logNormal(b, normal, 0), b.select(isTiny, 149 * Math.LN2, b.constant(0, "f32")));
  const special = b.select(b.eq(x, 0), -Infinity, b.select(b.lt(x, 0), Number.NaN, x));
  return b.select(b.and(b.lt(0, x), b.lt(x, Infinity)), finite, special);
}

export const TARGET: Target = {
  fma: true,
  float64: false,
  lower(b, { op, attrs }, [x, y]) {
    if (op.primitive === "log") return log(b, x);
    if (op.primitive === "exp" && attrs.precision !== "high")
      return b.make({ op: "intrinsic", name: "exp" }, "f32", [x]);
    if (op !== xlogy.op) return undefined;
    // A subnormal x counts as zero, since a product that flushed it would turn log(0) into NaN.
    const vanishes = b.and(b.lt(b.unary("abs", x), SMALLEST_NORMAL), b.eq(y, y));
    return b.select(vanishes, 0, b.mul(x, log(b, y)));
  },
};

/** float64 elements can be moved as pairs of words, but nothing can be computed from them. */
export function canCompute(node: Node): boolean {
  const { kind, primitive } = node.op;
  if (kind === "gather" || primitive === "copy" || primitive === "full" || primitive === "where") return true;
  return ["map", "scan", "reduce", "arange"].includes(kind) && !dtypesWithin(node).has("float64");
}
