import { testConformance } from "./cuda-conforms.js";

// The pitfalls, folds that are split over blocks, and two dtypes. The slow tests run every case.
testConformance({ cases: /^pitfall|\[70001\]| on (float64|int8)$/, sweepLength: 2000, runs: 2, seed: 3 });
