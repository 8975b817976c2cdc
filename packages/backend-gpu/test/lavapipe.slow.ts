import { describeDriver } from "./conforms.js";
import { isSampled } from "./samples.js";

await describeDriver("lavapipe", { filter: isSampled, runs: 30, seed: 12 });
