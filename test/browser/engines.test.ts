import { isSampledAgain } from "../../packages/backend-gpu/test/samples.js";
import { LONG_BODIES } from "../../packages/conformance/src/internal.js";
import { describeEngines } from "./engines.js";

// The other cases generate the same code as in Node, and are left to the slow tests.
describeEngines({ runs: 1, filter: isSampledAgain, without: LONG_BODIES });
