// What a test may leave to the slow tests, on a backend whose kernels take long to build.

/** The ops whose kernels take longest to build. It matches their names, and those of their cases. */
export const LONG_BODIES =
  /^(rsqrt|log2|log10|sin|cos|tan|atan2?|erf\w*|lgamma|silu|gelu|pow|remainder|floorDivide|variance|std|covariance|correlation|linearRecurrence)\b/;

const IN_ANOTHER_DTYPE = /( on |, in )(?!float32|int32)(bool|u?int\d|b?float\d)/;
const OF_SERIES = /with gaps$|in any order$|, in float64$/;
const MILLIONS = /^large: (a draw|narrow count|a bin stalls)/;

/** Keeps every op and option, but long bodies, series and routines only in float32 and int32, and few gradients. */
export function isQuick(name: string): boolean {
  if (name.startsWith("pullback(")) return / on float32 (slopes|scans)$/.test(name);
  const isCostly = LONG_BODIES.test(name) || name.startsWith("bitwise") || OF_SERIES.test(name);
  return !(isCostly && IN_ANOTHER_DTYPE.test(name)) && !MILLIONS.test(name);
}
