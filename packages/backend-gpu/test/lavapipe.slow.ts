import { isQuick } from "@opfuse/conformance/internal";
import { describeDriver } from "./conforms.js";

await describeDriver("lavapipe", { filter: isQuick, runs: 30, seed: 12 });
