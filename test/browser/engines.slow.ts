import { isSampled } from "../../packages/backend-gpu/test/samples.js";
import { describeEngines } from "./engines.js";

describeEngines({ runs: 20, filter: isSampled });
