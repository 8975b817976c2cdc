import { LONG_BODIES } from "@opfuse/conformance/internal";
import { describeDriver } from "./conforms.js";
import { isSampledAgain } from "./samples.js";

await describeDriver("lavapipe", { filter: isSampledAgain, runs: 3, seed: 2, without: LONG_BODIES });
