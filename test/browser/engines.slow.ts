import { isQuick } from "../../packages/conformance/src/internal.js";
import { describeEngines } from "./engines.js";

describeEngines({ runs: 20, filter: isQuick });
