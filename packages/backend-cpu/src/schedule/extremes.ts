// A running extreme in one instruction. Only AVX gains by it: NEON lacks that, and WebAssembly ran slower with it.
import { type Expr, isFloatType, type SweepFold } from "@opfuse/codegen/internal";
import { replacesWhen } from "./replacing.js";
import type { Vector, Vectors } from "./vectors.js";

/**
 * The instruction that does a combiner's work, but for keeping an earlier NaN. There is one where a lone float is replaced
 * by any that reaches it or is NaN, as in `cummax` without its indices.
 */
function extremeOf(fold: SweepFold): "pmax" | "pmin" | undefined {
  const [[best], [next], condition] = [fold.earlier, fold.later, replacesWhen(fold)];
  if (fold.combined.length !== 1 || !isFloatType(best.type) || condition?.op !== "or") return undefined;
  const is = (expr: Expr, op: Expr["op"], a: Expr, b: Expr): boolean =>
    expr.op === op && expr.args[0] === a && expr.args[1] === b;
  const [reaches, isMissing] = condition.args;
  if (isMissing.op !== "not" || !is(isMissing.args[0], "eq", next, next)) return undefined;
  return is(reaches, "le", best, next) ? "pmax" : is(reaches, "le", next, best) ? "pmin" : undefined;
}

/** Nothing, for any other fold or machine. */
export function combineExtremes(
  vectors: Vectors,
  fold: SweepFold,
  [best]: readonly Vector[],
  [next]: readonly Vector[],
): Vector[] | undefined {
  const extreme = vectors.machine.vectorBytes >= 32 && extremeOf(fold);
  if (!extreme) return undefined;
  const isNumber = vectors.compare("eq", best, best);
  return [vectors.select(isNumber, vectors.apply(extreme, best, next), best)];
}
