import { describeDriver, isQuick } from "./conforms.js";

await describeDriver("lavapipe", { filter: isQuick, runs: 5, seed: 2 });
