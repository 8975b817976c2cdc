// Rules that both engines need, because drivers flush subnormals and disagree about log at its edges.
import type { Builder, Expr } from "@opfuse/codegen/internal";

export const SMALLEST_NORMAL = 2 ** -126;

/** `finite` need only be right where x is positive and finite. */
export function logOrSpecial(b: Builder, x: Expr, finite: Expr): Expr {
  const special = b.select(b.eq(x, 0), -Infinity, b.select(b.lt(x, 0), Number.NaN, x));
  return b.select(b.and(b.lt(0, x), b.lt(x, Infinity)), finite, special);
}

/** A subnormal x counts as zero, since a product that flushed it would turn log(0) into NaN. */
export function xlogyWith(b: Builder, x: Expr, y: Expr, logY: Expr): Expr {
  return b.select(b.and(b.lt(b.unary("abs", x), SMALLEST_NORMAL), b.eq(y, y)), 0, b.mul(x, logY));
}
