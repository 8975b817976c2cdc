import { describeEngines } from "./engines.js";

// The other dtypes generate the same code as in Node, and are left to the slow tests.
describeEngines({ runs: 3, cases: /^pitfall| on (float32|subnormal float32)/ });
