import { isQuick } from "@opfuse/conformance/internal";
import { describeDriver } from "./conforms.js";
import { isSampledFirst } from "./samples.js";

// Gradients are graphs of the other cases' ops, and each takes several shaders.
const filter = (name) => !isSampledFirst(name) && (isQuick(name) || !name.startsWith("pullback("));

await describeDriver("SwiftShader", { filter, runs: 30, seed: 11 });
