// Shared between opfuse's own packages. Nothing here is stable.
export { chooseFormat, FORMATS, formatByExtension } from "./formats.js";
