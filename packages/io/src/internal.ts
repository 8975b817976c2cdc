// Shared between opfuse's own packages. Nothing here is stable.

export { describeAdvice, ReadError } from "./advice.js";
export { dtypeOfCode } from "./descr.js";
export type { Contents } from "./format.js";
export { chooseFormat, FORMATS } from "./formats.js";
export type { Advice, FileOptions, Remedy } from "./options.js";
export { withContents } from "./read.js";
export { loadTable } from "./table/read.js";
export type * from "./table/table.js";
