// Shared between opfuse's own backends. Nothing here is stable.
export * from "./access.js";
export * from "./builder.js";
export * from "./expr.js";
export * from "./geometry.js";
export * from "./lower.js";
export * from "./math.js";
export * from "./sweep.js";
