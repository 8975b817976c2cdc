import { LONG_BODIES } from "@opfuse/conformance/internal";
import { describeDriver } from "./conforms.js";
import { isSampled } from "./samples.js";

await describeDriver("SwiftShader", { filter: isSampled, runs: 5, seed: 1, without: LONG_BODIES });
