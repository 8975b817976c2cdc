import { describeDriver } from "./conforms.js";

// The 10,000 round trips of the leak case are left to the slow tests.
await describeDriver("SwiftShader", { cases: /^(?!large: leak)/, runs: 5, seed: 1 });
