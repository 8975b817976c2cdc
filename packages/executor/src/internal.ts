// Shared between opfuse's own packages. Nothing here is stable.
export { formatBytes, programOf } from "./explain.js";
