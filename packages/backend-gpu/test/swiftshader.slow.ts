import { describeDriver } from "./conforms.js";

await describeDriver("SwiftShader", { cases: /^large: leak/, runs: 40, seed: 11 });
