// Seeded random graphs, for the tests of opfuse's own backends. They need fast-check. Nothing here is stable.
export * from "./random/checks.js";

/** The ops whose kernels take longest to build. */
export const LONG_BODIES =
  /^(rsqrt|log2|log10|sin|cos|tan|atan2?|erf\w*|lgamma|silu|gelu|pow|remainder|floorDivide|variance|std|covariance|correlation|linearRecurrence)\b/;
