import { LONG_BODIES } from "@opfuse/conformance/internal";
import { describeDriver } from "./conforms.js";
import { isSampledFirst } from "./samples.js";

await describeDriver("SwiftShader", { filter: isSampledFirst, runs: 5, seed: 1, without: LONG_BODIES });
