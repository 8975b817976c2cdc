import { describeEngines } from "./engines.js";

describeEngines({ runs: 20, cases: /./ });
