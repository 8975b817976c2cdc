import { describeDriver } from "./conforms.js";
import { isSampled } from "./samples.js";

await describeDriver("SwiftShader", { filter: (name) => !isSampled(name), runs: 30, seed: 11 });
