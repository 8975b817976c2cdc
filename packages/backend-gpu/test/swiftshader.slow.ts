import { describeDriver, isQuick } from "./conforms.js";

await describeDriver("SwiftShader", { filter: (name) => !isQuick(name), runs: 40, seed: 11 });
