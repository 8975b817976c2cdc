import { describeDriver, isQuick } from "./conforms.js";

await describeDriver("SwiftShader", { filter: isQuick, runs: 5, seed: 1 });
