import { describeDriver } from "./conforms.js";

await describeDriver("SwiftShader", /swiftshader/i, { runs: 8, seed: 1 });
