import { describeDriver, isQuick } from "./conforms.js";

await describeDriver("lavapipe", { filter: (name) => !isQuick(name), runs: 40, seed: 12 });
