import { isSampledAgain } from "../../packages/backend-gpu/test/samples.js";
import { LONG_BODIES } from "../../packages/conformance/src/internal.js";
import { describeEngines } from "./engines.js";

// The other cases generate the same code as in Node, and are left to the slow tests.
const filter = (name) => isSampledAgain(name) && /^pitfall/.test(name);

describeEngines({ runs: 3, filter, without: LONG_BODIES });
