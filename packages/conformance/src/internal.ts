// For the tests of opfuse's own backends. The random graphs need fast-check. Nothing here is stable.
export * from "./quick.js";
export * from "./random/checks.js";
export * from "./random/gradients.js";
export * from "./random/streams.js";
