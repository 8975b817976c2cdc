import { describeEngines } from "./engines.js";

describeEngines({ runs: 5, large: false });
