/**
 * The greatest error of each approximated op on the CPU and the reference, in ULP of [float32, float64]. A half type is
 * the float32 result, rounded. `npm run accuracy` measures them, and docs/maths.md says where a bound is absolute.
 */
export const ERROR_BOUNDS = {
  expm1: [3, 3],
  log1p: [3, 3],
  sigmoid: [3, 3],
  tanh: [2, 2.5],
  rsqrt: [1.5, 1.5],
  pow: [1.5, 1.5],
  log2: [1, 1],
  log10: [1, 2],
  sin: [2, 2],
  cos: [2, 2],
  tan: [4, 4],
  atan: [2.5, 2.5],
  atan2: [3, 3],
  erf: [2, 2],
  erfc: [5, 5],
  erfinv: [4, 4],
  lgamma: [7, 7],
  gelu: [7, 7],
  silu: [4, 4],
  randn: [6, 6],
} as const;
