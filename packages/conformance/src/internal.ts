// Seeded random graphs, for the tests of opfuse's own backends. They need fast-check. Nothing here is stable.
export * from "./random/checks.js";
