import { describeDriver } from "./conforms.js";

await describeDriver("lavapipe", /llvmpipe/i, { runs: 8, seed: 2 });
