// Shared between opfuse's own packages. Nothing here is stable.
export { boundPlanOf, formatBytes } from "./planning/explain.js";
export { type Partitions, partitionsOf } from "./stream/partitions.js";
