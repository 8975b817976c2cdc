import { describeDriver } from "./conforms.js";

await describeDriver("lavapipe", { cases: /./, runs: 40, seed: 12 });
