// Shared between opfuse's own packages. Nothing here is stable.
export { dtypeOfCode } from "./descr.js";
export type { Contents } from "./format.js";
export { chooseFormat, FORMATS } from "./formats.js";
export { withContents } from "./read.js";
