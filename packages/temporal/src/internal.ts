// For the opfuse command, which loads this package when it is given --temporal. Nothing here is stable.
export { submit } from "./client.js";
export type { Job, Jobs, Partition } from "./job.js";
export type { Root } from "./root.js";
export { serve } from "./worker.js";
