import { describeDriver } from "./conforms.js";

// Drivers differ in their floats. The other dtypes are left to the slow tests.
await describeDriver("lavapipe", { cases: /^pitfall| on (float32|subnormal float32)/, runs: 3, seed: 2 });
